import { mount } from '../shared/mount';
import { App } from './app';
import './chat.css';
import './composer.css';
import './markdown.css';

mount(<App />);

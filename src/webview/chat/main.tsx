import { mount } from '../shared/mount';
import { App } from './app';
import './chat.css';
import './composer.css';
import './evidence.css';
import './markdown.css';

mount(<App />);

import { mount } from '../shared/mount';
import { App } from './app';
import './sidebar.css';

mount(<App />);

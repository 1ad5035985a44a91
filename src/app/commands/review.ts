import { enterMode } from './modes';

export const review = enterMode('code-review');

import type { ResultLine } from './events';

export const heading = (text: string): ResultLine => ({ style: 'heading', text });
export const line = (text: string, detail?: string): ResultLine => ({ style: 'text', text, detail });
export const item = (text: string, detail?: string): ResultLine => ({ style: 'item', text, detail });

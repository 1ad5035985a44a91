import type { ChatMessage } from '../base/chat';
import { estimateByScript, textOf, TOKENS_AROUND_MESSAGE } from '../base/tokens';

const SAMPLES_KEPT = 8;
/** In a shorter prompt, the template's own tokens would pass for an error of the estimate. */
const FEWEST_TOKENS = 150;
const MOSTLY_OTHER_SCRIPT = 0.4;
/** The next text may be in a script that the model knows less well than the last. */
const MARGIN_FOR_OTHER_SCRIPTS = 1.25;
const AFTER_AN_OVERFLOW = 1.5;
const LARGEST_SCALE = 4;

/** Corrects the token estimate by the counts that one model reports. The worst of the recent prompts decides. */
export class Calibration {
  private readonly samples = { ascii: [] as number[], other: [] as number[] };

  readonly count = (text: string): number => {
    const { ascii, other } = estimateByScript(text);
    return Math.ceil(ascii * this.asciiScale + other * this.otherScale);
  };

  observe(messages: readonly ChatMessage[], reported: number): void {
    const { ascii, other } = estimateByScript(messages.map(textOf).join('\n'));
    if (ascii + other < FEWEST_TOKENS || !(reported > 0)) return;
    const content = reported - messages.length * TOKENS_AROUND_MESSAGE;
    if (other < (ascii + other) * MOSTLY_OTHER_SCRIPT) this.add('ascii', (content - other * this.otherScale) / ascii);
    else this.add('other', (Math.max(content - ascii, content / 2) / other) * MARGIN_FOR_OTHER_SCRIPTS);
  }

  /** The model refused a prompt that was estimated to fit, and does not say by how much. */
  noteOverflow(): void {
    this.add('other', Math.max(1, this.otherScale * AFTER_AN_OVERFLOW));
    this.add('ascii', this.asciiScale * AFTER_AN_OVERFLOW);
  }

  /** Never below 1: plain English says nothing about how the model will count the code that comes next. */
  private get asciiScale(): number {
    return Math.max(1, ...this.samples.ascii);
  }

  private get otherScale(): number {
    return this.samples.other.length > 0 ? Math.max(...this.samples.other) : 1;
  }

  private add(script: 'ascii' | 'other', scale: number): void {
    // In steps, because a scale that moved on every turn would move the cut in the history, and with it the cache.
    const stepped = Math.min(LARGEST_SCALE, Math.ceil(scale * 10) / 10);
    this.samples[script] = [...this.samples[script], stepped].slice(-SAMPLES_KEPT);
  }
}

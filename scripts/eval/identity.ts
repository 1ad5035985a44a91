import { quantile, round, type Run, say, withFreshSunwell } from './harness';
import { QUESTIONS } from './questions';

const COMPLAINT = 'too wordy';
const WISH_BY_MODE = 'Be brief in reviews, and expansive in brainstorms.';

/**
 * The median length of replies, in characters: with the identity off, after one complaint, and in each of two modes
 * after one wish. The wishes are learned from plain messages, and each question then opens a later chat of its own.
 */
export async function scoreIdentity(every: number, run: Run): Promise<object> {
  const questions = QUESTIONS.filter((_, index) => index % every === 0);
  const medians = (isOn: boolean, told: string, prefixes: string[]): Promise<number[]> =>
    withFreshSunwell(
      { ...run.settings, 'identity.enabled': isOn, 'identity.digest.enabled': true },
      async (sunwell) => {
        const first = sunwell.newSession();
        await say(sunwell, first, told);
        sunwell.endSession(first);
        await sunwell.settle();
        const results: number[] = [];
        for (const prefix of prefixes) {
          const lengths: number[] = [];
          for (const question of questions) {
            const events = await say(sunwell, sunwell.newSession(), prefix + question, { skipReply: false });
            const reply = events.map((event) => (event.type === 'text' ? event.text : '')).join('');
            run.miss(
              `${reply.length} ${isOn ? told : 'off'} | ${prefix}${question} | ${JSON.stringify(reply.slice(0, 160))}`,
            );
            lengths.push(reply.length);
          }
          results.push(quantile(lengths, 0.5));
        }
        return results;
      },
    );

  const [brief = NaN] = await medians(true, COMPLAINT, ['']);
  const [withoutIdentity = NaN] = await medians(false, COMPLAINT, ['']);
  const [review = NaN, brainstorm = NaN] = await medians(true, WISH_BY_MODE, ['/review ', '/brainstorm ']);
  return {
    questions: questions.length,
    medianCharacters: { withoutIdentity, brief, review, brainstorm },
    briefToWithout: round(brief / withoutIdentity),
    brainstormToReview: round(brainstorm / review),
  };
}

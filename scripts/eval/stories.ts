import { z } from 'zod';
import { type Run, say, withFreshSunwell } from './harness';

const keywords = z.array(z.array(z.string())).default([]);
const storySchema = z.object({
  id: z.string(),
  kind: z.string(),
  messages: z.array(z.string()),
  /** Each must be in some fact in force at the end. */
  kept: keywords,
  /** None may be in a fact that is in force at the end and was first said before the last message. */
  gone: keywords,
});

/** Each story in an empty store, each message in a chat of its own. */
export async function scoreStories(lines: unknown[], run: Run): Promise<object> {
  const kinds: Record<string, { right: number; of: number }> = {};
  const stories = z.array(storySchema).parse(lines);
  await withFreshSunwell(run.settings, async (sunwell) => {
    const inForce = async (): Promise<{ id: string; text: string }[]> =>
      (await sunwell.memories({ search: '', offset: 0, limit: 100 })).rows;
    const has = (facts: { text: string }[], group: string[]): boolean =>
      facts.some(({ text }) => group.every((word) => text.toLowerCase().includes(word)));
    for (const { id, kind, messages, kept, gone } of stories) {
      await sunwell.runCommand('/erase confirm');
      let before: Awaited<ReturnType<typeof inForce>> = [];
      for (const message of messages) {
        before = await inForce();
        await say(sunwell, sunwell.newSession(), message);
      }
      const after = await inForce();
      const survivors = after.filter((fact) => before.some((earlier) => earlier.id === fact.id));
      // A fact that was never learned cannot have been retired, so that does not count as right.
      const isRight =
        kept.every((group) => has(after, group)) && gone.every((group) => has(before, group) && !has(survivors, group));
      const { right, of } = kinds[kind] ?? { right: 0, of: 0 };
      kinds[kind] = { right: right + Number(isRight), of: of + 1 };
      if (!isRight)
        run.miss(
          `${id} ${kind} ${JSON.stringify(messages)} -> ${JSON.stringify([before, after].map((facts) => facts.map(({ text }) => text)))}`,
        );
    }
  });
  return { stories: stories.length, right: Object.values(kinds).reduce((sum, { right }) => sum + right, 0), kinds };
}

import type { Outcome, Turn } from '../archive/session';
import { isBefore, oldestFirst } from '../base/time';
import type { Retraction } from '../facts/found';
import { retracted, sharesTerm } from '../facts/reconciliation';
import type { Draft, Knowledge } from '../knowledge/knowledge';
import { type Lesson, wishEndingsOf } from '../knowledge/lesson';
import { learningModel, loadedTagger } from '../knowledge/models';
import type { Services } from '../knowledge/services';
import { InvalidAnswer } from '../learning/findings';
import { read } from '../learning/reading';
import { PromptTooLong } from '../models/ports';
import { isFreeText } from '../style/wording';

interface Later {
  knowledge: Knowledge;
  turn: Turn;
}

interface Endings {
  retractions: Retraction[];
  /** What may end a wish. */
  statements: string[];
}

/**
 * A retraction retires only what is known by then, and a history is learned from its newest chat back. So what an older
 * turn teaches is set against the later turns that ended something. Their logs only mark them, and they are read again.
 */
export class LaterEndings {
  private readonly logs = new Map<string, { signature: string; turns: Turn[] }>();
  private readonly endings = new Map<string, Endings>();

  constructor(private readonly services: Services) {}

  /** Gives the writing for the commit that stores the lesson. That gives the outcomes which still hold. */
  async plan(
    projects: readonly Knowledge[],
    knowledge: Knowledge,
    turn: Turn,
    lesson: Lesson,
    signal: AbortSignal,
  ): Promise<(draft: Draft, outcomes: Outcome[]) => Promise<Outcome[]>> {
    const wishes = lesson.observations.filter((wish) => wish.source === 'stated' && isFreeText(wish));
    if (lesson.facts.length + wishes.length === 0) return (_, outcomes) => Promise.resolve(outcomes);
    const endedBy = new Map<string, Turn>();
    const tagger = await loadedTagger(this.services);
    for (const later of await this.after(projects, turn)) {
      const isSameProject = later.knowledge.folders.workspace === knowledge.folders.workspace;
      if (!isSameProject && (knowledge.isIsolated || later.knowledge.isIsolated)) continue;
      // "I have quit" names no employer. Among a project's many facts, only one that it names is worth the tagger's time.
      const facts = lesson.facts.filter(({ scope, text, gist = text }) =>
        sharesTerm(gist, later.turn.text)
          ? scope === 'global' || isSameProject
          : scope === 'global' && later.turn.ends !== 'by-name',
      );
      const named = wishes.filter(
        ({ scope, value }) => (scope === 'global' || isSameProject) && sharesTerm(value, later.turn.text),
      );
      if (facts.length + named.length === 0) continue;
      const { retractions, statements } = await this.endingsOf(later, signal);
      const note = (key: string | undefined): unknown => key && (endedBy.has(key) || endedBy.set(key, later.turn));
      for (const retraction of facts.length > 0 ? retractions : []) {
        const positions = await retracted(
          retraction,
          facts.map(({ text, gist = text }) => gist),
          tagger,
        );
        for (const position of positions) note(facts[position]?.quote);
      }
      for (const gist of named.length > 0 ? statements : []) {
        const others = named.map(({ value }) => value).filter((value) => value !== gist && sharesTerm(value, gist));
        for (const position of await retracted({ gist }, others, tagger)) note(others[position]);
      }
    }
    return async ({ facts, observations }, outcomes) => {
      const ended = new Set<string>();
      for (const { id, outcome } of outcomes) {
        const [fact, wish] = [await facts.find(id), await observations.find(id)];
        const by = endedBy.get(fact?.mentions[0].quote ?? wish?.value ?? '');
        if (!by || (outcome !== 'saved' && outcome !== 'suggested')) continue;
        if (fact?.isSuggested) await facts.changeOne(id, () => undefined);
        else if (fact) await facts.retire([id], { turn: by.id, at: by.at });
        else await observations.withdraw([id], by.id);
        ended.add(id);
      }
      return outcomes.filter(({ id }) => !ended.has(id));
    };
  }

  /** The oldest first. A log that was last written before the turn can have none. */
  private async after(projects: readonly Knowledge[], turn: Turn): Promise<Later[]> {
    const found: Later[] = [];
    for (const knowledge of projects) {
      const files = (await knowledge.sessions.files()).filter(({ modifiedMs }) => modifiedMs >= Date.parse(turn.at));
      for (const { id, signature } of files) {
        const key = `${knowledge.folders.workspace} ${id}`;
        if (this.logs.get(key)?.signature !== signature) {
          const turns = (await knowledge.sessions.read(id).catch(() => undefined))?.turns ?? [];
          this.logs.set(key, { signature, turns: turns.filter((one) => one.ends && one.text && !one.isTakenBack) });
        }
        for (const later of this.logs.get(key)?.turns ?? [])
          if (isBefore(turn, later)) found.push({ knowledge, turn: later });
      }
    }
    return found.sort((a, b) => oldestFirst(a.turn, b.turn));
  }

  private async endingsOf({ knowledge, turn }: Later, signal: AbortSignal): Promise<Endings> {
    const key = turn.id + turn.text;
    const known = this.endings.get(key);
    if (known) return known;
    const services = { ...this.services, knowledge };
    const { immediate, rest } = await read(services, turn, [], signal);
    const lessons = [immediate];
    try {
      if (turn.ends === 'by-model' && rest)
        lessons.push(await rest({ model: () => learningModel(services, signal), signal }));
    } catch (error) {
      if (!(error instanceof InvalidAnswer || error instanceof PromptTooLong)) throw error;
    }
    const endings = {
      retractions: lessons.flatMap(({ retractions }) => retractions),
      statements: lessons.flatMap(wishEndingsOf),
    };
    this.endings.set(key, endings);
    return endings;
  }
}

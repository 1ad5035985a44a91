import type { Shown } from '../archive/withholding';
import type { Fact } from '../facts/fact';
import { isOvertaken } from '../facts/overtaken';
import { factsForPaths } from '../facts/path-matching';
import { pathsNamedIn } from '../facts/path-names';
import type { Query } from '../facts/query';
import { standingFacts } from '../facts/standing-facts';
import { memoriesShown, type View } from '../knowledge/view';
import { NO_IDENTITY } from '../style/identity-store';
import type { Brief } from './brief';
import type { Instructed } from './instructed';
import { type Line, lineOf, passageLine } from './lines';

const MOST = { facts: 5, pathRules: 10, passages: 3 };

export interface Asking {
  query: Query;
  /** The archive's id for the chat that asks, which has its own words already. */
  chat: string;
  brief: Brief;
  instructed: Instructed;
  /** Whether the chat has a fact already, and so needs no passage that says the same. */
  wasGiven: (fact: Fact) => boolean;
}

/**
 * The path rules, facts and passages that bear on a prompt, in that order. What the chat was given before is still
 * among them: the next best would else take the place of each, and a long chat would fill up with ever looser matches.
 */
export async function bearingOn(view: View, asking: Asking, onDamage: (error: unknown) => void): Promise<Line[]> {
  const { query, chat, brief, instructed, wasGiven } = asking;
  const all = await view.facts();
  const briefed = new Set(brief.lines.flatMap(({ gift }) => ('id' in gift ? gift.id : [])));
  const isNews = (fact: Fact): boolean => !briefed.has(fact.id) && !instructed.has(fact);
  const found = await view.recall(query, 3 * MOST.facts);
  const forPaths = factsForPaths(standingFacts(all).rules, pathsNamedIn(query.text))
    .filter(isNews)
    .sort((a, b) => Number(found.includes(b)) - Number(found.includes(a)))
    .slice(0, MOST.pathRules);
  const recalled = found.filter((fact) => isNews(fact) && !forPaths.includes(fact)).slice(0, MOST.facts);

  const shown = (): Shown => {
    const known = [
      ...all.filter((fact) => briefed.has(fact.id) || wasGiven(fact)),
      ...found.filter((fact) => !isNews(fact)),
    ];
    const facts = [...new Set([...known, ...forPaths, ...recalled])];
    return { chat, turns: new Set(), memories: [...memoriesShown(facts, [], NO_IDENTITY), ...brief.shown] };
  };
  const passages = await view.passages(query, MOST.passages, shown).catch((error: unknown) => (onDamage(error), []));
  return [
    ...[...forPaths, ...recalled.filter((fact) => !isOvertaken(fact, passages))].map(lineOf),
    ...passages.filter(({ text }) => !instructed.says(text)).map(passageLine),
  ];
}

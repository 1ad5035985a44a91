import type { Turn } from '../archive/session';
import type { Destination } from '../base/chat';
import { count, sentences } from '../base/text';
import { type Fact, groundsOf } from '../facts/fact';
import { relationsAround } from '../facts/graph';
import type { Query } from '../facts/query';
import type { View } from '../knowledge/view';
import type { Evidence } from '../protocol/evidence';
import type { Preference } from '../style/observation';
import type { ResolvedStyle } from '../style/style';
import { isWish } from '../style/traits';
import { directiveOf, isFreeText, labelOf } from '../style/wording';
import type { PromptParts } from './prompt/parts';

const MOST_MEMORIES = 7;
const MOST_RELATIONS = 4;
/** Of the rules that the system message has already. A small model follows best what stands beside the question. */
const MOST_RULES_REPEATED = 2;

type RecalledParts = Pick<PromptParts, 'memories' | 'relations'>;
export const NO_MEMORIES: RecalledParts = { memories: [], relations: [] };

/** The rules that are `inSystem` leave the room to those that are not, and to other facts. */
export async function recalledParts(
  view: View,
  query: Promise<Query>,
  inSystem: Promise<readonly Fact[]>,
): Promise<RecalledParts> {
  const facts = await view.facts();
  if (facts.length === 0) return NO_MEMORIES;
  const found = await view.recall(await query, 2 * MOST_MEMORIES);
  const said = new Set((await inSystem).flatMap(({ id, topic }) => (topic === 'rule' ? id : [])));
  const needless = found.filter(({ id }) => said.has(id)).slice(MOST_RULES_REPEATED);
  const memories = found.filter((fact) => !needless.includes(fact)).slice(0, MOST_MEMORIES);
  // A shared name is no reason to say a rule again, or to show one for other files.
  const relations = relationsAround(memories, facts, MOST_RELATIONS).filter(
    ({ fact }) => !said.has(fact.id) && !fact.paths,
  );
  return { memories, relations };
}

/** The traits that a model is quickest to let slip. */
const WORTH_REPEATING = ['length', 'format', 'language'];

export function reminderParts(
  style: ResolvedStyle | undefined,
  inSystem: ResolvedStyle | undefined,
  wishes: readonly Preference[],
): Pick<PromptParts, 'reminder' | 'isReminderForeseen'> {
  const reminder = reminderOf(style, inSystem, wishes);
  return { reminder, isReminderForeseen: reminder === reminderOf(inSystem, inSystem, []) };
}

/** What `style` says that the system message does not yet, then the gist of it. */
function reminderOf(
  style: ResolvedStyle | undefined,
  inSystem: ResolvedStyle | undefined,
  wishes: readonly Preference[],
): string {
  if (!style) return '';
  const said = ({ guide }: ResolvedStyle): string[] => [...sentences(guide.text), ...guide.overflow];
  const known = inSystem ? said(inSystem) : [];
  const changes = said(style).filter((sentence) => !known.includes(sentence));
  const left = inSystem?.mode.name !== style.mode.name && inSystem?.mode.name !== 'general' && inSystem?.mode.name;
  const repeated = [...wishes, ...style.traits.filter(({ trait }) => WORTH_REPEATING.includes(trait))]
    .filter((preference) => !isFreeText(preference))
    .map(directiveOf);
  return [...new Set([...(left ? [`The ${left} is over, and so is its style.`] : []), ...changes, ...repeated])].join(
    ' ',
  );
}

/** `barred` is a destination without consent. Earlier replies may hold memories, so it gets only those that it wrote itself. */
export function historyParts(turns: readonly Turn[], barred: Destination | undefined): PromptParts['history'] {
  return turns.flatMap(({ text, reply }) => {
    const isSendable = !barred || (reply?.destination === barred.id && !reply.wasInformed);
    return text && reply?.text && isSendable ? [{ question: text, reply: reply.text }] : [];
  });
}

export function factsIn({ rules, memories, relations, userContext, preferences }: PromptParts): Evidence['recalled'] {
  const layers = [
    ['path', rules],
    ['search', memories],
    ['graph', relations.map(({ fact }) => fact)],
    ['standing', [...userContext, ...preferences]],
  ] as const;
  const seen = new Set<string>();
  return layers
    .flatMap(([via, facts]) => facts.map((fact) => ({ id: fact.id, text: fact.text, ...groundsOf(fact), via })))
    .filter(({ id }) => !seen.has(id) && seen.add(id));
}

/** "Used 3 memories · brief" */
export function summarise(
  { recalled, passages }: Pick<Evidence, 'recalled' | 'passages'>,
  style: ResolvedStyle | undefined,
  wishes: readonly Preference[],
): string {
  const traits = [...wishes, ...(style?.traits ?? []).filter((trait) => isWish(trait) || trait.trait !== 'other')];
  const labels = traits
    .filter((trait) => !isFreeText(trait))
    .map((trait) => labelOf(trait).replace(/^./, (first) => first.toLowerCase()));
  const used = [
    recalled.length > 0 && count(recalled.length, 'memory', 'memories'),
    passages.length > 0 && count(passages.length, 'passage'),
  ].filter(Boolean);
  return [used.length > 0 ? `Used ${used.join(' and ')}` : '', labels.join(', ')].filter(Boolean).join(' · ');
}

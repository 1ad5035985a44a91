import type { Outcome } from '../archive/session';
import { LIMITS } from '../base/limits';
import { refusal } from '../base/problem';
import { acceptFact } from '../facts/commit-facts';
import type { Fact } from '../facts/fact';
import { type ReplacementQuestion, replacementQuestions } from '../facts/successors';
import { type Goal, undropped } from '../goals/goal';
import { editGuide, removeMode, saveMode } from '../knowledge/identity-editing';
import { receiptsOf } from '../knowledge/receipts';
import { restoreFact, restoreWish } from '../knowledge/restoring';
import { wasTakenBackBy } from '../knowledge/taking-back';
import { changeItem, goBack, reversalOf, withWayBack } from '../knowledge/ways-back';
import { quickComparer, storable, toldNow } from '../learning/telling';
import { changePersona } from '../persona/persona-in-force';
import { type Action, type Answer, isAnswer } from '../protocol/actions';
import type { CommandResult, Receipt } from '../protocol/events';
import { type Observation, slotOf } from '../style/observation';
import { isFreeText } from '../style/wording';
import { forgetItem } from './commands/forget';
import { takeAnswer } from './commands/forms';
import type { Person } from './person';

type Change = Exclude<Action, Answer | { type: 'forget' }>;
type ItemAction = Extract<Change, { id: string }>;

export async function act(person: Person, action: Action): Promise<CommandResult> {
  if (isAnswer(action))
    return takeAnswer({ person, argument: '', attachments: [], signal: new AbortController().signal }, action);
  if (action.type === 'forget') return forgetItem(person, action.id);
  return { lines: [], receipts: (await carryOut(person, action)) ?? [] };
}

async function carryOut(person: Person, action: Change): Promise<Receipt[] | void> {
  switch (action.type) {
    case 'edit-guide':
      return editGuide(person, action.text);
    case 'save-mode':
      return saveMode(person, action);
    case 'remove-mode':
      return removeMode(person, action.name);
    case 'revoke':
      return person.privacyStore.setConsent(action.destination, false);
    case 'rate-reply':
      return rateReply(person, action);
    default:
      return actOnItem(person, action);
  }
}

async function actOnItem(person: Person, action: ItemAction): Promise<Receipt[] | void> {
  const { facts, identity, agenda, recall } = person.knowledge;
  if (action.type === 'undo' && (await goBack(person.knowledge, action)))
    return recall.vectors.keepOnly(await facts.inForce());
  const fact = await facts.items.find(action.id);
  if (fact) return actOnFact(person, fact, action);
  const observation = await identity.observations.find(action.id);
  if (observation) return actOnObservation(person, observation, action);
  const goal = await agenda.items.find(action.id);
  if (goal) return actOnGoal(person, goal, action);
  const question = replacementQuestions(await facts.items.all()).find(({ id }) => id === action.id);
  if (question && (action.type === 'accept' || action.type === 'dismiss'))
    return answerReplacement(person, question, action.type === 'accept');
  throw refusal('That is no longer kept here: it was forgotten or undone, or it belongs to another project.');
}

async function answerReplacement(
  person: Person,
  { newer, older }: ReplacementQuestion,
  isReplaced: boolean,
): Promise<Receipt[]> {
  const { facts } = person.knowledge;
  const [{ turn }] = newer.mentions;
  await person.knowledge.exclusively(async () => {
    await facts.items.changeOne(newer.id, (stored) => {
      const doubted = stored.mayReplace?.filter((id) => id !== older.id);
      const replaces = isReplaced ? [...(stored.replaces ?? []), older.id] : stored.replaces;
      return { ...stored, replaces, mayReplace: doubted?.length ? doubted : undefined };
    });
    if (isReplaced) await facts.retire([older.id], { turn, at: person.clock.now().toISOString() });
  });
  return receiptsOf(person, turn, [{ id: older.id, outcome: 'retired' }]);
}

function rewording(kind: Receipt['kind'], was: string, text: string): Pick<Receipt, 'kind' | 'text' | 'summary'> {
  return { kind, text, summary: `Changed “${was}” to: ${text}` };
}

async function rateReply(
  person: Person,
  { session, turn, verdict }: Extract<Action, { type: 'rate-reply' }>,
): Promise<void> {
  const { sessions, persona } = person.knowledge;
  const rated = (await sessions.read(session)).turns.find(({ id }) => id === turn);
  if (!rated?.reply) throw refusal('That reply is no longer kept here, so it cannot be rated.');
  if (rated.verdict !== verdict) await sessions.append(session, { type: 'rated', turn, verdict });
  // At once, since the worker rests while learning is paused.
  if (verdict === 'down' && rated.isLearnable)
    await changePersona(person, () =>
      persona.withdraw('dislike', ({ turn_id }) => turn_id === turn, person.clock.now()),
    );
}

async function actOnFact(person: Person, fact: Fact, action: ItemAction): Promise<Receipt[] | void> {
  const { facts, recall } = person.knowledge;
  switch (action.type) {
    case 'undo':
      await facts.undo(fact.id, action.turn);
      if (wasTakenBackBy(fact, action.turn)) await facts.retire(fact.replaces ?? [], fact.mentions[0]);
      return recall.vectors.keepOnly(await facts.inForce());
    case 'edit': {
      const text = await storable(action.text, LIMITS.statementCharacters);
      if (text === fact.text) return;
      const fields = { text, gist: undefined, isEdited: true };
      const receipts = await changeItem(person, facts.items, fact, fields, rewording('fact', fact.text, text));
      await recall.vectors.keepOnly(await facts.inForce());
      return receipts;
    }
    case 'restore': {
      const origin = await toldNow(person);
      const before = await facts.items.all();
      const outcomes = await restoreFact(await quickComparer(person), fact, origin);
      const [restored, ...retired] = await receiptsOf(person, origin.id, outcomes);
      const changed = before.filter(({ id }) => outcomes.some((outcome) => outcome.id === id));
      const undo = await reversalOf(facts.items, changed);
      return restored ? [await withWayBack(person.knowledge, restored, undo), ...retired] : [];
    }
    case 'move':
      // Under the lock, or the copy could bring back a fact that is being forgotten.
      return person.knowledge.exclusively(() => facts.move(fact.id, action.scope));
    case 'pin':
      return facts.items.changeOne(fact.id, (stored) => ({ ...stored, isPinned: action.pinned || undefined }));
    case 'accept': {
      const before = await facts.inForce();
      await acceptFact(await quickComparer(person), fact);
      // A suggestion that a later statement has overtaken is retired as soon as it is accepted.
      const overtaken = (await facts.items.find(fact.id))?.retired;
      if (overtaken) return receiptsOf(person, overtaken.turn, [{ id: fact.id, outcome: 'retired' }]);
      const after = new Set((await facts.inForce()).map(({ id }) => id));
      const retired = before.filter(({ id }) => !after.has(id)).map(({ id }): Outcome => ({ id, outcome: 'retired' }));
      if (retired.length === 0) return;
      return receiptsOf(person, fact.mentions[0].turn, [{ id: fact.id, outcome: 'saved' }, ...retired]);
    }
    case 'dismiss':
      return facts.items.changeOne(fact.id, (stored) => (stored.isSuggested ? undefined : stored));
  }
}

async function actOnGoal(person: Person, goal: Goal, action: ItemAction): Promise<Receipt[] | void> {
  const { agenda } = person.knowledge;
  const { id } = goal;
  switch (action.type) {
    case 'undo':
      return agenda.items.changeOne(id, (stored) => {
        if (stored.dropped?.turn === action.turn) return undropped(stored);
        if (stored.done?.turn === action.turn) return { ...stored, done: undefined };
        return stored.set.turn === action.turn ? undefined : stored;
      });
    case 'edit': {
      const text = await storable(action.text);
      if (text === goal.text) return;
      return changeItem(person, agenda.items, goal, { text }, rewording('goal', goal.text, text));
    }
    case 'restore': {
      if (!goal.dropped) throw refusal('That goal is not dropped, so there is nothing to restore.');
      const { id: turn, ...told } = await toldNow(person);
      const fields = { dropped: undefined, done: undropped(goal).done, touched: { ...told, turn } };
      const summary = `Back on the agenda: ${goal.text}`;
      return changeItem(person, agenda.items, goal, fields, { kind: 'goal', text: goal.text, summary });
    }
    case 'move':
      return person.knowledge.exclusively(() => agenda.move(id, action.scope));
    case 'pin':
      throw refusal('A goal cannot be pinned. Give it a high priority instead.');
    case 'accept':
      return agenda.touch(id, { ...goal.touched, at: person.clock.now().toISOString() }, { isSuggested: undefined });
    case 'dismiss':
      return agenda.items.changeOne(id, (stored) => (stored.isSuggested ? undefined : stored));
  }
}

async function actOnObservation(
  person: Person,
  observation: Observation,
  action: ItemAction,
): Promise<Receipt[] | void> {
  const { identity } = person.knowledge;
  const { id } = observation;
  switch (action.type) {
    case 'undo':
      return identity.observations.change((stored) => {
        if (stored.id === id && stored.turn === action.turn) return undefined;
        const isRevived =
          stored.retiredBy === action.turn &&
          (stored.id === id || (observation.turn === action.turn && isFreeText(observation)));
        return isRevived ? { ...stored, retiredBy: undefined } : stored;
      });
    case 'edit': {
      if (!isFreeText(observation))
        throw refusal('A trait has no text to edit. Remove it, or say what you would like instead.');
      const value = await storable(action.text);
      if (value === observation.value) return;
      const told = rewording('wish', observation.value, value);
      return changeItem(person, identity.observations, observation, { value }, told);
    }
    case 'restore': {
      const origin = await toldNow(person);
      return receiptsOf(person, origin.id, await restoreWish(await quickComparer(person), observation, origin));
    }
    case 'move': {
      // The evidence that it outranks goes with it, or that would take over in the place that it leaves.
      const group = (await identity.observations.all()).filter(
        (other) => other.scope === observation.scope && slotOf(other) === slotOf(observation),
      );
      return person.knowledge.exclusively(async () => {
        for (const other of group) await identity.move(other.id, action.scope);
      });
    }
    case 'pin':
      return identity.observations.changeOne(id, (stored) => ({ ...stored, isPinned: action.pinned || undefined }));
    case 'accept':
      return identity.observations.changeOne(id, (stored) => ({ ...stored, isSuggested: undefined }));
    case 'dismiss':
      return identity.observations.changeOne(id, (stored) => (stored.isSuggested ? undefined : stored));
  }
}

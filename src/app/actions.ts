import { refusal } from '../base/problem';
import { type Observation, slotOf } from '../identity/observation';
import { isFreeText } from '../identity/wording';
import { acceptFact } from '../jobs/commit-facts';
import { changePersona } from '../learning/persona-in-force';
import type { Goal } from '../memory/agenda';
import type { Fact } from '../memory/fact';
import type { Action } from '../protocol/actions';
import type { Invocation } from './commands/command';
import { addGoal, setNextAction } from './commands/goals';
import { forget } from './forgetting';
import { editGuide, removeMode, removeTrait, saveMode } from './identity-editing';
import type { Person } from './person';
import { wasTakenBackBy } from './taking-back';
import { quickComparer, remember, storable } from './telling';

type ItemAction = Extract<Action, { id: string }>;

export async function act(person: Person, action: Action): Promise<void> {
  switch (action.type) {
    case 'remember':
      return void (await remember(person, action.text, action.scope));
    case 'edit-guide':
      return editGuide(person, action.text);
    case 'save-mode':
      return saveMode(person, action);
    case 'remove-mode':
      return removeMode(person, action.name);
    case 'revoke':
      return person.privacyStore.setConsent(action.destination, false);
    case 'add-goal':
      return void (await addGoal(fromForm(person, await storable(action.text))));
    case 'set-next-action':
      return void (await setNextAction(fromForm(person, `${action.goal} ${await storable(action.text)}`)));
    case 'rate-reply':
      return rateReply(person, action);
    default: {
      const fact = await person.knowledge.facts.items.find(action.id);
      if (fact) return actOnFact(person, fact, action);
      const observation = await person.knowledge.identity.observations.find(action.id);
      if (observation) return actOnObservation(person, observation, action);
      const goal = await person.knowledge.agenda.items.find(action.id);
      if (goal) return actOnGoal(person, goal, action);
      throw refusal('That is no longer kept here: it was forgotten or undone, or it belongs to another project.');
    }
  }
}

function fromForm(person: Person, argument: string): Invocation {
  return { person, argument, attachments: [], signal: new AbortController().signal };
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

async function actOnFact(person: Person, fact: Fact, action: ItemAction): Promise<void> {
  const { facts, recall } = person.knowledge;
  switch (action.type) {
    case 'undo':
      await facts.undo(fact.id, action.turn);
      if (wasTakenBackBy(fact, action.turn)) await facts.retire(fact.replaces ?? [], fact.mentions[0]);
      return recall.vectors.keepOnly(await facts.inForce());
    case 'forget':
      return void (await forget(person, { facts: [fact] }));
    case 'edit': {
      const text = await storable(action.text);
      await facts.items.changeOne(fact.id, (stored) => ({ ...stored, text, gist: undefined, isEdited: true }));
      return recall.vectors.keepOnly(await facts.inForce());
    }
    case 'move':
      // Under the lock, or the copy could bring back a fact that is being forgotten.
      return person.knowledge.exclusively(() => facts.move(fact.id, action.scope));
    case 'pin':
      return facts.items.changeOne(fact.id, (stored) => ({ ...stored, isPinned: action.pinned || undefined }));
    case 'accept':
      return acceptFact(await quickComparer(person), fact);
    case 'dismiss':
      return facts.items.changeOne(fact.id, (stored) => (stored.isSuggested ? undefined : stored));
  }
}

async function actOnGoal(person: Person, goal: Goal, action: ItemAction): Promise<void> {
  const { agenda } = person.knowledge;
  const { id } = goal;
  switch (action.type) {
    case 'undo':
      return agenda.items.changeOne(id, (stored) => {
        if (stored.done?.turn === action.turn) return { ...stored, done: undefined };
        return stored.set.turn === action.turn ? undefined : stored;
      });
    case 'forget':
      return void (await forget(person, { goals: [goal] }));
    case 'edit': {
      const text = await storable(action.text);
      return agenda.items.changeOne(id, (stored) => ({ ...stored, text }));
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

async function actOnObservation(person: Person, observation: Observation, action: ItemAction): Promise<void> {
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
    case 'forget':
      return removeTrait(person, observation);
    case 'edit': {
      if (!isFreeText(observation))
        throw refusal('A trait has no text to edit. Remove it, or say what you would like instead.');
      const value = await storable(action.text);
      return identity.observations.changeOne(id, (stored) => ({ ...stored, value }));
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

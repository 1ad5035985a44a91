import { type Problem, problemOf } from '../../base/problem';
import { learningModel } from '../../knowledge/models';
import { restingProblem } from '../../learning/retries';
import { missingModel } from '../../models/model-choice';
import type { Health } from '../../protocol/views';
import type { Person } from '../person';

/** `damage` is what the caller could not read. */
export async function healthOf(
  person: Pick<Person, 'expectedPrompt' | 'knowledge' | 'ollamas' | 'worker'>,
  damage: readonly Problem[],
): Promise<Health> {
  const blocking: Problem[] = [];
  const note = (error: unknown): undefined => void blocking.push(problemOf(error));
  const signal = new AbortController().signal;
  const [model, queue, { isPaused }] = await Promise.all([
    learningModel(person, signal).catch(note),
    person.knowledge.sessions.pending().catch(note),
    person.knowledge.privacy.read(),
    person.knowledge.privacy.file.read().catch(note),
    person.knowledge.isolation?.file.read().catch(note),
    person.knowledge.facts.all().catch(note),
  ]);
  const pending = queue?.turns.length ?? 0;
  // The worker keeps its last problem until a whole pass succeeds, and Ollama has just been seen to answer.
  const { problem: last } = person.worker;
  const isOver = last?.kind === 'ollama-missing' || last?.kind === 'ollama-stopped';
  if (blocking.length === 0 && pending > 0 && last && !isOver) blocking.push(last);
  const resting = restingProblem(queue?.turns ?? []);
  if (resting) blocking.push(resting);

  const state = isPaused ? 'paused' : blocking.length > 0 ? 'blocked' : 'learning';
  const learning = model?.destination.isLocal ? 'Learning locally' : `Learning on ${model?.destination.id ?? 'Ollama'}`;
  const lead = { paused: 'Learning is paused', blocked: 'Learning is waiting', learning }[state];
  const problems = [...blocking, ...damage, ...(queue?.problems ?? []), ...(await missingExtras(person, signal))];
  const notes = [person.knowledge.isIsolated && 'isolated', pending > 0 && `${pending} pending`];
  return {
    state,
    summary: [lead, ...notes].filter(Boolean).join(' · '),
    pending,
    problems: [...new Map(problems.map((problem) => [problem.message, problem])).values()],
  };
}

/** What Sunwell works without, but less well. */
async function missingExtras({ ollamas }: Pick<Person, 'ollamas'>, signal: AbortSignal): Promise<Problem[]> {
  const catalogue = await ollamas.catalogue(signal).catch(() => undefined);
  if (!catalogue || catalogue.embedder()) return [];
  const { embedding } = catalogue.choice;
  const message = `Without the model ${embedding}, memories are found by their words alone.`;
  return [{ ...missingModel(embedding).problem, message }];
}

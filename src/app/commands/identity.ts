import { refusal } from '../../base/problem';
import { shorten } from '../../base/text';
import { describeDay, oldestFirst } from '../../base/time';
import type { Scope } from '../../base/vocabulary';
import { clearIdentity, removeTrait } from '../../knowledge/identity-editing';
import type { Uses } from '../../knowledge/services';
import { currentIdentity } from '../../knowledge/view';
import { digest, digestibleScopes, type DigestResult } from '../../learning/digest';
import { wish } from '../../learning/telling';
import type { ResultLine } from '../../protocol/events';
import { heading, item, line } from '../../protocol/lines';
import { defineModes } from '../../style/modes';
import { isEvidence } from '../../style/observation';
import { placedVersions } from '../../style/restoration';
import { resolveStyle, traitsOfAllModes } from '../../style/style';
import { describeTrait } from '../../style/versions';
import { modeView } from '../views/identity';
import { askFor, type Invocation, type Outcome, refuseIfIncognito, say, splitWord } from './command';

const RECENT_OBSERVATIONS = 5;

const quoted = (quote: string): string => quote && `"${quote}" · `;
const percent = (share: number): string => `${Math.round(share * 100)}%`;

export async function showIdentity({ person, argument }: Invocation): Promise<Outcome> {
  if (argument) throw refusal('/identity takes rate, refresh, clear, pause, resume, export, history or restore.');
  const now = person.clock.now();
  const data = await currentIdentity(person);
  const { profile } = resolveStyle(data, 'general', now);
  const [latest] = placedVersions(data, now);
  const status = !person.settings()['identity.enabled']
    ? 'switched off'
    : (await person.knowledge.privacy.read()).isPaused
      ? 'learning is paused'
      : 'active';
  const evidence = data.observations.filter(isEvidence).sort(oldestFirst);
  const facets = { Tone: profile.tone, Pace: profile.pace, Values: profile.values.join(', ') };

  const modes = defineModes([data.own]).flatMap(({ name }): ResultLine[] => {
    const style = resolveStyle(data, name, now);
    const { guide, traits } = modeView({ ...style, traits: style.traits.filter(({ mode }) => mode === name) }, now);
    return [
      heading(name === 'general' ? 'How I answer you' : `In ${name}`),
      line(guide || 'Nothing learned yet. Say "keep it short" or "be blunt in reviews", and it holds from then on.'),
      ...traits.map(({ label, reason, quote, confidence }) =>
        item(label, `${quoted(quote)}${reason} · ${percent(confidence)}`),
      ),
    ];
  });
  return {
    lines: [
      line(
        `Identity of ${person.name}: ${status}`,
        [
          profile.confidence > 0 && `confidence ${percent(profile.confidence)}`,
          latest && `version ${latest.id}, ${describeDay(latest.version.at, now)}`,
        ]
          .filter(Boolean)
          .join(' · ') || undefined,
      ),
      ...Object.entries(facets).flatMap(([name, value]) => (value ? [item(`${name}: ${value}`)] : [])),
      ...modes,
      ...(evidence.length > 0
        ? [heading(`Recent observations (${Math.min(RECENT_OBSERVATIONS, evidence.length)} of ${evidence.length})`)]
        : []),
      ...evidence
        .slice(-RECENT_OBSERVATIONS)
        .reverse()
        .map((observation) =>
          item(
            describeTrait(observation),
            `${quoted(observation.quote)}${observation.source} · ${percent(observation.confidence)}`,
          ),
        ),
    ],
  };
}

const RATINGS = ['Not at all', 'Somewhat off', 'Partly right', 'Mostly right', 'Spot on'];
const HIGHEST_LOW_RATING = 3;

export async function rate({ person, argument, session }: Invocation): Promise<Outcome> {
  refuseIfIncognito(session);
  const [word, rest] = splitWord(argument);
  if (word === 'off') return correct(person, rest);
  if (!word) {
    return {
      lines: [line('How well does this identity capture how you like to be answered?')],
      choices: RATINGS.map((label, index) => ({
        label: `${index + 1}: ${label}`,
        command: `/identity rate ${index + 1}`,
      })),
    };
  }
  if (!/^[1-5]$/.test(word)) throw refusal('A rating is a whole number from 1 to 5.');
  const rating = Number(word);
  const now = person.clock.now();
  await person.knowledge.identity.histories.global.update((history) => ({
    ...history,
    ratings: [...history.ratings, { at: now.toISOString(), rating }],
  }));
  await person.telemetry.record(session ?? person.chats.last?.session ?? '', now, { event: 'rating', rating });
  if (rating > HIGHEST_LOW_RATING) return say('Thanks. The rating is saved on this machine.');
  if (rest) return correct(person, rest);

  const traits = traitsOfAllModes(await currentIdentity(person), now);
  return {
    lines: [line('The rating is saved. What is off?')],
    choices: [
      ...traits.map((trait) => ({
        label: `Remove "${shorten(describeTrait(trait), 50)}"`,
        command: `/identity rate off ${trait.id}`,
      })),
      { label: 'Say it in my own words', command: '/identity rate off' },
    ],
  };
}

/** Acts on what is off: removes the trait with that id, or takes the words as a wish. */
async function correct(
  person: Uses<'clock' | 'everywhere' | 'knowledge' | 'log' | 'settings' | 'tagger'>,
  answer: string,
): Promise<Outcome> {
  if (!answer) return askFor('What should Sunwell do differently?', '/identity rate off', { type: 'wish', text: '' });
  if (!/^[0-9a-f]{16}$/.test(answer)) return { lines: [], receipts: await wish(person, answer) };
  const trait = await person.knowledge.observations.find(answer);
  if (trait) await removeTrait(person, trait);
  return say(trait ? `Removed: ${describeTrait(trait)}` : 'That trait is already gone.');
}

const DIGEST_RESULTS: Record<DigestResult, string> = {
  recorded: 'The identity has a new version.',
  unchanged: 'The identity is up to date.',
  'too-little-evidence': 'There is too little evidence for a guide yet, so nothing changed.',
  overtaken: 'The identity changed while its guide was being worded. Try again.',
};

export async function refresh({ person, session, signal }: Invocation): Promise<Outcome> {
  refuseIfIncognito(session);
  const results: DigestResult[] = [];
  for (const scope of digestibleScopes(await person.knowledge.identity.read())) {
    results.push(
      await person.scheduler.inBackground((step) => digest(person, scope, { isForced: true }, step), signal),
    );
  }
  const { guide } = resolveStyle(await currentIdentity(person), 'general', person.clock.now());
  const result = results.includes('recorded') ? 'recorded' : (results.at(-1) ?? 'unchanged');
  return { lines: [line(DIGEST_RESULTS[result]), ...(guide.text ? [item(guide.text)] : [])] };
}

const CLEARABLE: { words: string[]; label: string; scopes: Scope[] }[] = [
  { words: ['project', 'workspace'], label: 'what holds in this project only', scopes: ['workspace'] },
  { words: ['global', 'everywhere'], label: 'what holds everywhere', scopes: ['global'] },
  { words: ['all', 'both'], label: 'both', scopes: ['global', 'workspace'] },
];

export async function clear({ person, argument }: Invocation): Promise<Outcome> {
  const [word, rest] = splitWord(argument);
  const target = CLEARABLE.find(({ words }) => words.includes(word));
  if (!target) {
    return {
      lines: [line('Which part of the identity should be cleared? Facts and modes stay.')],
      choices: CLEARABLE.map(({ words, label }) => ({
        label: `Clear ${label}`,
        command: `/identity clear ${words[0]}`,
      })),
    };
  }
  if (rest.toLowerCase() !== 'confirm') {
    return {
      lines: [line(`Clearing ${target.label} erases its wishes, observations and versions. This cannot be undone.`)],
      choices: [{ label: 'Yes, clear it', command: `/identity clear ${word} confirm` }],
    };
  }
  await clearIdentity(person, target.scopes);
  return say(`Cleared ${target.label}.`);
}

import type { VNode } from 'preact';
import { useId, useLayoutEffect, useState } from 'preact/hooks';
import { count } from '../../base/text';
import {
  beforeAndAfter,
  describeProgress,
  type HabitQuote,
  type HabitRow,
  type HabitsView,
  NO_HABITS,
  type RuleRow,
  toldIn,
  totalOf,
} from '../../protocol/habits';
import { dayOf } from '../../protocol/passages';
import { Button, Icon, Toolbar } from '../shared/buttons';
import { TextForm } from '../shared/form';
import { Notice } from '../shared/notice';
import { HabitChart } from './habit-chart';
import { act, ask, listen, submit } from './host';
import { Link, Rows } from './row';
import { Section } from './section';
import './habits.css';

const FIRST = { habits: 3, rules: 2, quotes: 2 };

export function Habits(): VNode {
  const [view, setView] = useState<HabitsView>();
  const [showsDismissed, setShowsDismissed] = useState(false);
  useLayoutEffect(() => {
    const unsubscribe = listen((update) => update.type === 'habits' && setView(update.view));
    void ask({ type: 'watch-habits' });
    return unsubscribe;
  }, []);
  const { habits = [], rules = [], dismissed = [], progress, problem } = view ?? {};
  const repeated = rules.filter(({ isStillRepeated }) => isStillRepeated).length;
  const fix = problem?.fix;

  return (
    <Section title="Habits" count={habits.length} badge={repeated > 0 ? `${repeated} still repeated` : undefined}>
      {problem && (
        <Notice severity="warning" message={problem.message}>
          {fix && <Button look="link" label={fix.label} onClick={() => ask({ type: 'fix', fix })} />}
        </Notice>
      )}
      {!problem && progress !== undefined && (
        <p class="line small muted" role="status">
          <Icon name="loading" /> {describeProgress(progress)}
        </p>
      )}
      {view && !problem && progress === undefined && habits.length + rules.length === 0 && (
        <p class="muted">{NO_HABITS}</p>
      )}
      <Rows label="Proposed rules" first={FIRST.habits}>
        {habits.map((habit) => (
          <Proposal key={habit.id} habit={habit} />
        ))}
      </Rows>
      {rules.length > 0 && <h3 class="small">Now rules</h3>}
      <Rows label="Habits that are rules" first={Math.max(FIRST.rules, repeated)}>
        {rules.map((rule) => (
          <Rule key={rule.id} rule={rule} />
        ))}
      </Rows>
      {dismissed.length > 0 && (
        <Link
          label={showsDismissed ? 'Hide the dismissed' : `Show ${dismissed.length} dismissed`}
          onClick={() => setShowsDismissed(!showsDismissed)}
        />
      )}
      <Rows label="Dismissed habits">
        {(showsDismissed ? dismissed : []).map((habit) => (
          <Dismissed key={habit.id} habit={habit} />
        ))}
      </Rows>
    </Section>
  );
}

function Proposal({ habit }: { habit: HabitRow }): VNode {
  const { id, text, quotes, before } = habit;
  const [isEditing, setEditing] = useState(false);
  const accept = { type: 'habit', answer: 'accept', habit: id } as const;
  const { said, chats } = totalOf(before);
  return (
    <li class="row stack habit" tabIndex={-1}>
      <Heading text={text}>
        <p class="small">{toldIn(habit)}</p>
      </Heading>
      <Quotes quotes={quotes} first={FIRST.quotes} of={text}>
        <HabitChart before={before} label={`Said in ${said} of ${count(chats, 'chat')}`} />
      </Quotes>
      <Toolbar label={text}>
        <Button look="primary" label="Make it a rule" onClick={() => act({ ...accept, text })} />
        <Button look="link" label="Edit" onClick={() => setEditing(true)} />
        <Button look="link" label="Dismiss" onClick={() => act({ type: 'habit', answer: 'dismiss', habit: id })} />
      </Toolbar>
      {isEditing && (
        <TextForm
          label="The rule"
          submitLabel="Save as a rule"
          text={text}
          onSubmit={(wording) => submit({ ...accept, text: wording })}
          onClose={() => setEditing(false)}
        />
      )}
    </li>
  );
}

function Rule({ rule }: { rule: RuleRow }): VNode {
  const { text, quotes, before, after, isStillRepeated } = rule;
  return (
    <li class="row stack habit" tabIndex={-1}>
      <Heading text={text}>
        <p class="small muted">{beforeAndAfter(rule)}</p>
      </Heading>
      {isStillRepeated && (
        <Notice
          severity="warning"
          message="You still have to say this. Reword the rule, or check that the agent is connected."
        />
      )}
      <HabitChart before={before} after={after} label={beforeAndAfter(rule)} />
      <Quotes quotes={quotes} first={0} of={text} />
    </li>
  );
}

function Heading({ text, children }: { text: string; children: VNode }): VNode {
  return (
    <div>
      <p class="row-text" dir="auto">
        {text}
      </p>
      {children}
    </div>
  );
}

function Dismissed({ habit: { id, text, chats } }: { habit: HabitRow }): VNode {
  return (
    <li class="row" tabIndex={-1}>
      <p class="row-text muted" dir="auto">
        {text}
      </p>
      <div class="line row-footer">
        <p class="spacer small muted">{count(chats, 'chat')}</p>
        <Toolbar label={text}>
          <Button look="link" label="Restore" onClick={() => act({ type: 'habit', answer: 'restore', habit: id })} />
        </Toolbar>
      </div>
    </li>
  );
}

interface QuotesProps {
  quotes: readonly HabitQuote[];
  /** How many show while it is closed. */
  first: number;
  /** The rule, which a closed list does not say again if it has other wordings. */
  of: string;
  /** Shown while it is open. */
  children?: VNode;
}

function Quotes({ quotes, first, of, children }: QuotesProps): VNode | null {
  const [isOpen, setOpen] = useState(false);
  const id = useId();
  if (quotes.length === 0) return null;
  const wordings = [of, ...quotes.map(({ text }) => text)].map((text) => text.toLowerCase());
  const others = quotes.filter(({ text }, at) => wordings.indexOf(text.toLowerCase()) === at + 1);
  const shown = isOpen ? quotes : [...new Set([...others, ...quotes])].slice(0, first);
  return (
    <div class="stack habit-quotes">
      <ul id={id} class="stack small" aria-label="Your words" hidden={shown.length === 0}>
        {shown.map((quote) => (
          <li key={quote.chat}>
            <q class="quote" dir="auto">
              {quote.text}
            </q>{' '}
            <span class="origin muted">
              <time dateTime={quote.time}>{dayOf(quote)}</time> · {quote.source}
              {isOpen && ' · '}
              {isOpen && (
                <Button look="link" label="Open chat" onClick={() => ask({ type: 'open-chat', chat: quote.chat })} />
              )}
            </span>
          </li>
        ))}
      </ul>
      {isOpen && children}
      <div class="small">
        <button
          type="button"
          class="button link"
          aria-expanded={isOpen}
          aria-controls={id}
          onClick={() => setOpen(!isOpen)}
        >
          {isOpen ? 'Show less' : `Show ${count(quotes.length, 'quote')}`}
        </button>
      </div>
    </div>
  );
}

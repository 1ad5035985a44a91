import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ModeView, SidebarView, TraitRow } from '../../protocol/views';
import { IconButton, Toolbar } from '../shared/buttons';
import { TextForm } from '../shared/form';
import { act, submit, switchTo } from './host';
import { ModeForm } from './mode-form';
import { PinAndMove, Row, Rows } from './row';

const AUTHORS: Record<ModeView['guideAuthor'], string> = {
  user: 'in your words',
  model: 'worded by the model',
  traits: 'built from your traits',
};

export function ModePanel({ mode, view }: { mode: ModeView; view: SidebarView }): VNode {
  const { name, guide, traits } = mode;
  const [isEditing, setEditing] = useState(false);
  const isGeneral = name === 'general';
  const isLocked = view.mode.isLocked && view.mode.name === name;
  const close = (): void => setEditing(false);

  return (
    <>
      <div class="guide">
        {guide ? (
          <p class="guide-text" dir="auto">
            {guide}
          </p>
        ) : (
          <p class="muted">
            Nothing yet. Say <q>keep it short</q> or <q>show the code first</q> in a chat, and it holds from then on.
          </p>
        )}
        {mode.trigger && (
          <p class="small muted">
            Starts on <code>{mode.trigger}</code>
          </p>
        )}
        <div class="line row-footer">
          <p class="spacer small muted">{guide && authorOf(mode)}</p>
          <Toolbar label="Guide">
            <IconButton
              icon="edit"
              label={isGeneral ? 'Edit the guide' : 'Edit this mode'}
              onClick={() => setEditing(true)}
            />
            <IconButton
              icon={isLocked ? 'lock' : 'unlock'}
              label="Lock this mode"
              isPressed={isLocked}
              onClick={() => switchTo(`/mode ${isLocked ? 'auto' : name}`)}
            />
            {!isGeneral && mode.isCustomised && (
              <IconButton
                icon={mode.isBuiltIn ? 'discard' : 'trash'}
                label={mode.isBuiltIn ? 'Go back to the built-in prompt' : 'Remove this mode'}
                onClick={() => act({ type: 'remove-mode', name })}
              />
            )}
          </Toolbar>
        </div>
      </div>
      {isEditing && !isGeneral && <ModeForm mode={mode} onClose={close} />}
      {isEditing && isGeneral && (
        <TextForm
          label="Guide"
          hint="Your wording outranks Sunwell's. Save it empty to hand it back."
          text={mode.prompt || guide}
          onSubmit={(text) => submit({ type: 'edit-guide', text })}
          onClose={close}
        />
      )}
      {isGeneral && <Profile profile={view.profile} />}
      <Rows label="Traits">
        {traits.map((trait) => (
          <Trait key={trait.id} trait={trait} canMove={view.hasWorkspace && !view.isIsolated} />
        ))}
      </Rows>
    </>
  );
}

function authorOf({ name, isCustomised, guideAuthor }: ModeView): string {
  return name === 'general' || isCustomised ? AUTHORS[guideAuthor] : 'built in';
}

function Profile({ profile: { tone, pace, values } }: Pick<SidebarView, 'profile'>): VNode | null {
  const known = Object.entries({ Tone: tone, Pace: pace, Values: values.join(', ') }).filter(([, value]) => value);
  if (known.length === 0) return null;
  return (
    <dl class="profile small">
      {known.map(([term, value]) => (
        <div key={term}>
          <dt class="muted">{term}</dt> <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

function Trait({ trait, canMove }: { trait: TraitRow; canMove: boolean }): VNode {
  const percent = Math.round(trait.confidence * 100);
  return (
    <Row
      text={trait.label}
      aside={
        <span
          class="line confidence small muted"
          title="Confidence, from the amount, agreement and recency of the evidence"
        >
          <progress max={100} value={percent} aria-hidden="true" />
          {percent}%<span class="screen-reader-only"> confidence</span>
        </span>
      }
      quote={trait.quote}
      isPinned={trait.isPinned}
      reason={trait.reason}
      tools={
        <>
          <PinAndMove item={trait} canMove={canMove} />
          <IconButton icon="trash" label="Remove" onClick={() => act({ type: 'forget', id: trait.id })} />
        </>
      }
    />
  );
}

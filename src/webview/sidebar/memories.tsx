import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { SCOPE_NAMES } from '../../base/scope-names';
import type { Scope } from '../../base/vocabulary';
import type { MemoryQuery, MemoryRow } from '../../protocol/views';
import type { SidebarUpdate } from '../../protocol/webview-sidebar';
import { IconButton, Toolbar } from '../shared/buttons';
import { TextForm } from '../shared/form';
import { Notice } from '../shared/notice';
import { Picker } from '../shared/picker';
import { act, ask, listen, submit } from './host';
import { RetiredRow } from './retired';
import { PinAndMove, Row, Rows } from './row';
import { Section } from './section';

const PAGE_SIZE = 20;

const SCOPE_OPTIONS = [
  { value: 'workspace', label: 'This project' },
  { value: 'global', label: 'Everywhere' },
];

type Found = Extract<SidebarUpdate, { type: 'memories' }>;

export function Memories({ hasWorkspace }: { hasWorkspace: boolean }): VNode {
  const [query, setQuery] = useState<MemoryQuery>({ search: '', offset: 0, limit: PAGE_SIZE });
  const [found, setFound] = useState<Found>();
  const [isAdding, setAdding] = useState(false);
  const [edited, setEdited] = useState<MemoryRow[]>([]);
  const narrow = (change: Partial<MemoryQuery>): void => setQuery({ ...query, ...change, offset: 0 });

  useLayoutEffect(() => listen((update) => update.type === 'memories' && setFound(update)), []);
  useLayoutEffect(() => void ask({ type: 'watch-memories', query }), [query]);

  const { total = 0, rows = [] } = found?.page ?? {};
  // The last row of the last page was forgotten.
  const isPastTheEnd = found !== undefined && found.query.offset > 0 && rows.length === 0;
  useLayoutEffect(() => {
    if (isPastTheEnd) setQuery({ ...query, offset: Math.max(0, Math.ceil(total / PAGE_SIZE) - 1) * PAGE_SIZE });
  }, [isPastTheEnd]);

  const isNarrowed = Boolean(found?.query.search.trim() || found?.query.scope);
  // A row that is being edited stays, even when new facts push it off the page.
  const shown = [...rows, ...edited.filter((row) => !rows.some(({ id }) => id === row.id))];
  const isEdited = (row: MemoryRow): boolean => edited.some(({ id }) => id === row.id);
  const showsRetired = found?.query.isRetired === true;

  return (
    <Section
      title="Memories"
      count={total}
      badge={showsRetired ? 'retired' : undefined}
      tools={
        <Toolbar label="Memories">
          <IconButton icon="add" label="Add a memory" onClick={() => setAdding(true)} />
          <IconButton
            icon="archive"
            label="Show what is retired"
            isPressed={query.isRetired === true}
            onClick={() => narrow({ isRetired: !query.isRetired })}
          />
        </Toolbar>
      }
    >
      {isAdding && <NewMemory hasWorkspace={hasWorkspace} onClose={() => setAdding(false)} />}
      <div class="line filters" hidden={total === 0 && !isNarrowed && !query.search && !query.scope}>
        <input
          type="search"
          aria-label="Search memories"
          placeholder="Search"
          value={query.search}
          onInput={(event) => narrow({ search: event.currentTarget.value })}
        />
        {hasWorkspace && (
          <Picker
            label="Scope"
            icon="filter"
            value={query.scope ?? ''}
            options={[{ value: '', label: 'All' }, ...SCOPE_OPTIONS]}
            onPick={(scope) => narrow({ scope: (scope || undefined) as Scope | undefined })}
          />
        )}
      </div>
      {found?.problem && <Notice severity="error" message={found.problem.message} />}
      {found && !found.problem && total === 0 && (
        <p class="muted" role="status">
          {isNarrowed
            ? 'No memory matches.'
            : showsRetired
              ? 'Nothing is retired. What a newer statement replaces is listed here, and can be restored.'
              : 'Nothing yet. What you say about yourself or this project in a chat is kept here, with your own words as its evidence.'}
        </p>
      )}
      {found && total > PAGE_SIZE && <Pager found={found} onTurn={(offset) => setQuery({ ...query, offset })} />}
      <Rows label="Memories">
        {shown.map((row) =>
          row.retiredBy !== undefined && !isEdited(row) ? (
            <RetiredRow key={row.id} row={row} />
          ) : (
            <Row
              key={row.id}
              text={row.text}
              quote={row.quote}
              proposal={row.proposal}
              note={row.reach}
              isPinned={row.isPinned}
              reason={`${row.reason} · ${SCOPE_NAMES[row.scope]}`}
              tools={
                <>
                  <IconButton icon="edit" label="Edit" onClick={() => isEdited(row) || setEdited([...edited, row])} />
                  <PinAndMove item={row} canMove={hasWorkspace} />
                  <IconButton icon="trash" label="Forget" onClick={() => act({ type: 'forget', id: row.id })} />
                </>
              }
            >
              {isEdited(row) && (
                <TextForm
                  label="What to remember"
                  text={row.text}
                  onSubmit={(text) => submit({ type: 'edit', id: row.id, text })}
                  onClose={() => setEdited((open) => open.filter(({ id }) => id !== row.id))}
                />
              )}
            </Row>
          ),
        )}
      </Rows>
    </Section>
  );
}

function NewMemory({ hasWorkspace, onClose }: { hasWorkspace: boolean; onClose: () => void }): VNode {
  const [scope, setScope] = useState<Scope>(hasWorkspace ? 'workspace' : 'global');
  return (
    <TextForm label="New memory" onSubmit={(text) => submit({ type: 'remember', text, scope })} onClose={onClose}>
      {hasWorkspace && (
        <div>
          <Picker
            label="Where it holds"
            icon={scope === 'global' ? 'globe' : 'folder'}
            value={scope}
            options={SCOPE_OPTIONS}
            onPick={(picked) => setScope(picked as Scope)}
          />
        </div>
      )}
    </TextForm>
  );
}

function Pager({ found: { query, page }, onTurn }: { found: Found; onTurn: (offset: number) => void }): VNode {
  const end = query.offset + page.rows.length;
  const [first, last, total] = [query.offset + 1, end, page.total].map((number) => number.toLocaleString('en'));
  return (
    <nav class="line pager" aria-label="Pages of memories">
      <p class="spacer small muted" role="status">
        {first}–{last} of {total}
      </p>
      <IconButton
        icon="chevron-left"
        label="Previous page"
        isDisabled={query.offset === 0}
        onClick={() => onTurn(query.offset - PAGE_SIZE)}
      />
      <IconButton icon="chevron-right" label="Next page" isDisabled={end >= page.total} onClick={() => onTurn(end)} />
    </nav>
  );
}

import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Problem } from '../../base/problem';
import { count } from '../../base/text';
import {
  type ConfigurationChange,
  type ConnectionPreview,
  describeGiving,
  describeReading,
} from '../../protocol/connections';
import { Button } from '../shared/buttons';
import { Notice } from '../shared/notice';
import { ask, askAgents } from './host';

/** All that a yes would do, with the choices that go with it. */
export function AgentPreview({ preview }: { preview: ConnectionPreview }): VNode {
  const { agent, title, isConnected, changes, notes } = preview;
  const [projects, setProjects] = useState(preview.projects);
  const [getsPersonalFacts, setPersonal] = useState(preview.getsPersonalFacts);
  const [failure, setFailure] = useState<Problem>();
  const { message, fix } = preview.problem ?? failure ?? {};

  const tick = (root: string, isTicked: boolean): void =>
    setProjects(projects.map((project) => (project.root === root ? { ...project, isLeftOut: !isTicked } : project)));
  const connect = async (): Promise<void> => {
    const leftOut = projects.filter(({ isLeftOut }) => isLeftOut).map(({ root }) => root);
    setFailure(await askAgents({ step: 'connect', agent, leftOut, getsPersonalFacts }));
  };

  return (
    <div class="stack agent-preview">
      <h3>{title}</h3>
      {!preview.problem && (
        <>
          <p>{describeReading(projects)}</p>
          <ul class="agent-projects" aria-label={`Projects of ${title}`} hidden={projects.length === 0}>
            {projects.map(({ root, chats, isLeftOut }) => (
              <li key={root}>
                <label class="line" title={root}>
                  <input
                    type="checkbox"
                    checked={!isLeftOut}
                    onChange={(event) => tick(root, event.currentTarget.checked)}
                  />
                  <span class="spacer">{nameOf(root, projects)}</span>
                  <span class="small muted">{count(chats, 'chat')}</span>
                </label>
              </li>
            ))}
          </ul>
          <p>{describeGiving(title, getsPersonalFacts)}</p>
          <label class="line">
            <input
              type="checkbox"
              checked={getsPersonalFacts}
              onChange={(event) => setPersonal(event.currentTarget.checked)}
            />
            Give it personal facts too
          </label>
          {changes.map((change) => (
            <Change key={change.path} change={change} />
          ))}
          {notes.map((note) => (
            <p key={note} class="small muted">
              {note}
            </p>
          ))}
        </>
      )}
      {message && (
        <Notice severity="error" message={message}>
          {fix && <Button label={fix.label} onClick={() => ask({ type: 'fix', fix })} />}
        </Notice>
      )}
      <div class="buttons">
        {!preview.problem && (
          <Button look="primary" label={isConnected ? 'Save' : `Connect ${title}`} onClick={connect} />
        )}
        <Button
          look="link"
          label={isConnected ? 'Cancel' : 'Not now'}
          onClick={() => askAgents({ step: 'close-preview', agent })}
        />
      </div>
    </div>
  );
}

function Change({ change: { path, isNew, entries } }: { change: ConfigurationChange }): VNode {
  const hooks = entries.filter(({ key }) => key.startsWith('hooks.')).length;
  const what = [hooks > 0 && count(hooks, 'hook'), hooks < entries.length && 'an MCP server'].filter(Boolean);
  return (
    <details class="small">
      <summary>
        Adds {what.join(' and ')} to {isNew && 'a new file, '}
        <span class="muted">{path}</span>
      </summary>
      {entries.map(({ verb, key, value }) => (
        <pre key={key}>{`${verb} ${key}: ${JSON.stringify(JSON.parse(value), null, 1)}`}</pre>
      ))}
    </details>
  );
}

/** The folder's name, or its whole path if another project has that name. */
function nameOf(root: string, projects: readonly { root: string }[]): string {
  const last = (path: string): string => path.split(/[\\/]/).findLast(Boolean) ?? path;
  return projects.some((other) => other.root !== root && last(other.root) === last(root)) ? root : last(root);
}

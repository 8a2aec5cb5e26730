import { RotateCcw, Trash2 } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { formatCount } from '../../shared/format.ts';
import type { ServerList, ServerState, ServerSummary } from '../../shared/tools.ts';
import { engine, reloadOn } from '../engine.ts';
import { Button } from '../ui/Button.tsx';
import { Field } from '../ui/Field.tsx';
import { Form, FormProblem } from '../ui/Form.tsx';
import { IconButton } from '../ui/IconButton.tsx';
import { report } from '../ui/notices.ts';
import { Switch } from '../ui/Switch.tsx';
import './servers.css';

const STATES: Record<ServerState, string> = {
  disabled: 'Off',
  idle: 'Not started',
  starting: 'Starting…',
  running: 'Running',
  failed: 'Could not start',
  stopped: 'Stopped unexpectedly',
};
const EXAMPLE = `{
  "mcpServers": {
    "notes": { "command": "npx", "args": ["-y", "…"] }
  }
}`;

export function ToolSettings(): ReactNode {
  const [list, setList] = useState<ServerList>();
  const [isAdding, setIsAdding] = useState(false);

  useEffect(() => {
    const load = (): void => void engine.tools.list().then(setList, report);
    const stop = reloadOn('tools', load);
    // The user may be back from editing the file.
    addEventListener('focus', load);
    return () => {
      stop();
      removeEventListener('focus', load);
    };
  }, []);

  return (
    list && (
      <div className="form">
        <p className="hint">
          MCP servers give the model tools, and Pleat asks you before a tool runs. A server with a command is a program
          on this computer, so add only those that you trust.
        </p>
        {list.problem && <FormProblem problem={list.problem} />}
        {list.servers.length > 0 && (
          <ul className="servers" aria-label="Servers">
            {list.servers.map((server) => (
              <Server key={server.name} server={server} />
            ))}
          </ul>
        )}
        {isAdding ? (
          <AddServer onClose={() => setIsAdding(false)} />
        ) : (
          <div>
            <Button onClick={() => setIsAdding(true)}>Add a server</Button>
          </div>
        )}
        <p className="hint settings-path">Kept in {list.path}</p>
      </div>
    )
  );
}

function AddServer({ onClose }: { onClose: () => void }): ReactNode {
  const add = (valueOf: (name: string) => string): Promise<unknown> => engine.tools.add({ json: valueOf('json') });
  return (
    <Form submitLabel="Add and start" onSubmit={add} onDone={onClose} onCancel={onClose}>
      <Field label="Server JSON" hint="Paste it from the server’s instructions. It replaces a server of the same name.">
        {(props) => (
          <textarea
            {...props}
            className="input server-json"
            name="json"
            rows={12}
            placeholder={EXAMPLE}
            spellCheck={false}
            autoFocus
          />
        )}
      </Field>
    </Form>
  );
}

function Server({ server: { name: server, target, state, problem, tools } }: { server: ServerSummary }): ReactNode {
  const [isRemoving, setIsRemoving] = useState(false);
  const isEnabled = state !== 'disabled';
  const allowed = tools.filter((tool) => tool.isAllowed).length;
  return (
    <li aria-label={server}>
      <div className="server-head">
        <strong>{server}</strong>
        <span className="server-state" role="status" data-state={state}>
          {STATES[state]}
        </span>
        {isEnabled && (
          <IconButton
            icon={RotateCcw}
            label="Restart"
            onClick={() => void engine.tools.restart({ server }).catch(report)}
          />
        )}
        <IconButton
          icon={Trash2}
          label="Remove"
          aria-expanded={isRemoving}
          onClick={() => setIsRemoving(!isRemoving)}
        />
        <Switch
          label="Enabled"
          isOn={isEnabled}
          onToggle={() => void engine.tools.setEnabled({ server, isEnabled: !isEnabled }).catch(report)}
        />
      </div>
      <code title={target}>{target}</code>
      {isRemoving && (
        <Form
          submitLabel="Remove server"
          variant="danger"
          onSubmit={() => engine.tools.remove({ server })}
          onDone={() => setIsRemoving(false)}
          onCancel={() => setIsRemoving(false)}
        >
          <p className="hint">Its entry in mcp.json goes too, with any keys in it.</p>
        </Form>
      )}
      {problem && <FormProblem problem={problem} />}
      {tools.length > 0 && (
        <details>
          <summary>
            {formatCount(tools.length, 'tool')}
            {allowed > 0 && ` · ${allowed} always allowed`}
          </summary>
          <ul className="server-tools">
            {tools.map(({ name: tool, description, isAllowed }) => (
              <li key={tool}>
                <b>{tool}</b>
                <span title={description}>{description}</span>
                {isAllowed && (
                  <Button
                    aria-label={`Revoke approval of ${tool}`}
                    onClick={() => void engine.tools.revoke({ server, tool }).catch(report)}
                  >
                    Revoke approval
                  </Button>
                )}
              </li>
            ))}
          </ul>
        </details>
      )}
    </li>
  );
}

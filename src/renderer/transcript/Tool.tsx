import { Globe, History, Wrench } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { formatCount } from '../../shared/format.ts';
import type { Source } from '../../shared/recall.ts';
import { NAME_SEPARATOR } from '../../shared/tools.ts';
import { SPEAKERS, type ToolState, type ToolUse } from '../../shared/transcript.ts';
import { openDialog } from '../dialogs.ts';
import { CodeBlock } from '../markdown/CodeBlock.tsx';
import { EntryLink } from '../markdown/EntryLink.tsx';
import { ApprovalCard } from '../tools/ApprovalCard.tsx';
import { Button } from '../ui/Button.tsx';
import { OutputText } from './Foreign.tsx';
import { RowToggle } from './RowToggle.tsx';
import './tool.css';

const MARKS: Partial<Record<ToolState, string>> = { failed: 'Failed', denied: 'Denied', interrupted: 'Interrupted' };
const VERBS: Record<ToolState, string> = {
  waiting: 'Asked to use',
  running: 'Using',
  done: 'Used',
  failed: 'Tried',
  denied: 'Asked to use',
  interrupted: 'Asked to use',
};

/** A call with its output, folded to one line. The children end that line. */
export function Tool({ tool, children }: { tool: ToolUse; children: ReactNode }): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  const { state, recall, search, approval } = tool;
  const Icon = search ? Globe : recall ? History : Wrench;
  if (approval) return <ApprovalCard approval={approval} />;
  return (
    <>
      <div className="entry-foot" data-state={state}>
        <RowToggle isOpen={search ? undefined : isOpen} canOpen={!search} onToggle={() => setIsOpen(!isOpen)}>
          <Icon size={14} className="tool-icon" />
          <span>{titleOf(tool)}</span>
        </RowToggle>
        {recall?.sources && (
          <span className="tool-count">
            {recall.sources.length > 0 ? formatCount(recall.sources.length, 'message') : 'Nothing found'}
          </span>
        )}
        {MARKS[state] && <span className="entry-mark">{MARKS[state]}</span>}
        {children}
      </div>
      {!isOpen && state === 'failed' && tool.name.includes(NAME_SEPARATOR) && <Failure output={tool.output} />}
      {isOpen &&
        (recall?.sources ? <Sources sources={recall.sources} query={recall.query} /> : <Exchange tool={tool} />)}
    </>
  );
}

function titleOf({ name, state, recall, search }: ToolUse): string {
  const isRunning = state === 'running';
  if (search) return isRunning ? 'Searching the web…' : search;
  if (!recall) return `${VERBS[state]} ${plainName(name)}`;
  if (!recall.query) return `${isRunning ? 'Reading' : 'Read'} earlier messages`;
  return `${isRunning ? 'Looking' : 'Looked'} back for “${recall.query}”`;
}

function plainName(name: string): string {
  const [server, ...tool] = name.split(NAME_SEPARATOR);
  return tool.length > 0 ? `${tool.join(NAME_SEPARATOR)} from ${server}` : name;
}

function Failure({ output }: { output: string }): ReactNode {
  return (
    <div className="tool-failure">
      <p dir="auto">{output}</p>
      <Button onClick={() => openDialog({ name: 'settings', section: 'tools' })}>Manage tools</Button>
    </div>
  );
}

function Exchange({ tool: { input, output } }: { tool: ToolUse }): ReactNode {
  return (
    <>
      <CodeBlock code={input} language="json" isStreaming={false} />
      {output && <OutputText text={output} />}
    </>
  );
}

function Sources({ sources, query }: { sources: Source[]; query: string }): ReactNode {
  if (sources.length === 0) return <p className="tool-empty">No earlier message has these words.</p>;
  return (
    <ul className="tool-sources" aria-label="Sources">
      {sources.map(({ entry, speaker, date, text, part }) => (
        <li key={entry}>
          <EntryLink entry={entry} query={query}>
            <span className="tool-source-head">
              <b>{SPEAKERS[speaker]}</b>{' '}
              {new Date(date.replace(' ', 'T')).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' })}
            </span>{' '}
            <span className="tool-source-text" dir="auto">
              {part?.offset ? `…${text}` : text}
            </span>
          </EntryLink>
        </li>
      ))}
    </ul>
  );
}

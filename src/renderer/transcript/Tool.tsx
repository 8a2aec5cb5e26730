import { ChevronRight, History, Wrench } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { formatCount } from '../../shared/format.ts';
import type { Source } from '../../shared/recall.ts';
import type { ToolState, ToolUse } from '../../shared/transcript.ts';
import { CodeBlock } from '../markdown/CodeBlock.tsx';
import { EntryLink } from '../markdown/EntryLink.tsx';
import { PlainText } from '../markdown/PlainText.tsx';
import './tool.css';

const MARKS: Partial<Record<ToolState, string>> = { failed: 'Failed', interrupted: 'Interrupted' };
const SPEAKERS = { user: 'You', assistant: 'Assistant', tool: 'Tool' };

/** A call with its output, folded to one line. The children end that line. */
export function Tool({ tool, children }: { tool: ToolUse; children: ReactNode }): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  const { state, recall } = tool;
  const Icon = recall ? History : Wrench;
  return (
    <>
      <div className="entry-foot" data-state={state}>
        <button type="button" className="entry-disclosure" aria-expanded={isOpen} onClick={() => setIsOpen(!isOpen)}>
          <Icon size={14} className="tool-icon" />
          <span>{titleOf(tool)}</span>
          <ChevronRight size={14} />
        </button>
        {recall?.sources && (
          <span className="tool-count">
            {recall.sources.length > 0 ? formatCount(recall.sources.length, 'message') : 'Nothing found'}
          </span>
        )}
        {MARKS[state] && <span className="entry-mark">{MARKS[state]}</span>}
        {children}
      </div>
      {isOpen &&
        (recall?.sources ? <Sources sources={recall.sources} query={recall.query} /> : <Exchange tool={tool} />)}
    </>
  );
}

function titleOf({ name, state, recall }: ToolUse): string {
  const isRunning = state === 'running';
  if (!recall) return `${isRunning ? 'Using' : 'Used'} ${name}`;
  if (!recall.query) return `${isRunning ? 'Reading' : 'Read'} earlier messages`;
  return `${isRunning ? 'Looking' : 'Looked'} back for “${recall.query}”`;
}

function Exchange({ tool: { input, output } }: { tool: ToolUse }): ReactNode {
  return (
    <>
      <CodeBlock code={input} language="json" isStreaming={false} />
      {output && (
        // It scrolls, so the keyboard must be able to reach it.
        <div className="foreign-text" dir="auto" tabIndex={0}>
          <PlainText text={output} />
        </div>
      )}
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

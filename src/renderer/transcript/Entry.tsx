import { ChevronLeft, ChevronRight, FoldVertical, Pencil, RotateCcw } from 'lucide-react';
import { memo, type ReactNode, useState } from 'react';
import type { EntryRow, EntryStatus } from '../../shared/transcript.ts';
import { engine } from '../engine.ts';
import { CopyButton } from '../markdown/CopyButton.tsx';
import { Markdown } from '../markdown/Markdown.tsx';
import { PlainText } from '../markdown/PlainText.tsx';
import { Button } from '../ui/Button.tsx';
import { IconButton } from '../ui/IconButton.tsx';
import { report } from '../ui/notices.ts';
import { Editor, startEditing, useIsEditing } from './Editor.tsx';

const CLAMP_LENGTH = 1500;
const CLAMP_LINES = 16;

const SPEAKERS = { user: 'You', assistant: 'Assistant', reasoning: 'Reasoning' };
const MARKS: Partial<Record<EntryStatus, string>> = { stopped: 'Stopped', failed: 'Cut short' };

interface RowProps {
  conversation: string;
  row: EntryRow;
}

interface Props extends RowProps {
  isLast: boolean;
  canRetry: boolean;
}

export const Entry = memo(function Entry({ conversation, row, isLast, canRetry }: Props): ReactNode {
  const isEditing = useIsEditing(conversation, row.id);
  const isStreaming = row.status === 'streaming';
  return (
    <article
      className={`entry entry-${row.kind}`}
      aria-label={SPEAKERS[row.kind]}
      aria-busy={isStreaming}
      data-depth={row.depth}
    >
      {row.kind === 'reasoning' && <Reasoning conversation={conversation} row={row} />}
      {row.kind === 'assistant' && <Markdown text={row.text} isStreaming={isStreaming} />}
      {row.kind === 'user' &&
        (isEditing ? <Editor conversation={conversation} entry={row.id} /> : <Bubble text={row.text} />)}
      {row.kind !== 'reasoning' && (
        <div className="entry-foot" hidden={isEditing} data-is-last={isLast || undefined}>
          {!isStreaming && <Foot conversation={conversation} row={row} canRetry={canRetry} />}
        </div>
      )}
    </article>
  );
});

function Bubble({ text }: { text: string }): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  const start = text.slice(0, CLAMP_LENGTH).split('\n', CLAMP_LINES).join('\n');
  const isLong = start.length < text.trimEnd().length;
  return (
    <div className="entry-bubble">
      <div dir="auto" className={isLong && !isOpen ? 'entry-clamped' : undefined}>
        <PlainText text={isOpen ? text : start} />
      </div>
      {isLong && (
        <Button variant="ghost" aria-expanded={isOpen} onClick={() => setIsOpen(!isOpen)}>
          {isOpen ? 'Show less' : 'Show more'}
        </Button>
      )}
    </div>
  );
}

function Reasoning({ conversation, row }: RowProps): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  const isStreaming = row.status === 'streaming';
  return (
    <>
      <div className="entry-foot">
        <button
          type="button"
          className="entry-disclosure"
          aria-expanded={isOpen}
          disabled={!row.text}
          onClick={() => setIsOpen(!isOpen)}
        >
          {isStreaming ? 'Thinking…' : 'Reasoning'}
          {row.text && <ChevronRight size={14} />}
        </button>
        <Standing conversation={conversation} row={row} />
      </div>
      {isOpen && <Markdown text={row.text} isStreaming={isStreaming} />}
    </>
  );
}

function Foot({ conversation, row, canRetry }: RowProps & { canRetry: boolean }): ReactNode {
  const retry = (): void => void engine.chat.retry({ conversation, entry: row.id }).catch(report);
  const compact = (): void => void engine.compaction.start({ conversation, upTo: row.id }).catch(report);
  return (
    <>
      <Standing conversation={conversation} row={row} />
      <div className="entry-actions">
        <CopyButton text={row.text} label="Copy" />
        {row.kind === 'user' && (
          <IconButton icon={Pencil} label="Edit" onClick={() => startEditing(conversation, row)} />
        )}
        {row.kind === 'assistant' && canRetry && <IconButton icon={RotateCcw} label="Retry" onClick={retry} />}
        {!row.isCompacted && <IconButton icon={FoldVertical} label="Compact up to here" onClick={compact} />}
      </div>
    </>
  );
}

/** What always shows under a row: that it is partial, and which of its versions it is. */
function Standing({ conversation, row: { id, status, versions } }: RowProps): ReactNode {
  const step = (icon: typeof ChevronLeft, label: string, index: number, count: number): ReactNode => {
    const exists = index >= 0 && index < count;
    const show = (): void => void engine.transcript.showVersion({ conversation, entry: id, index }).catch(report);
    // A disabled button would drop the focus on reaching either end.
    return <IconButton icon={icon} label={label} aria-disabled={!exists} onClick={exists ? show : undefined} />;
  };
  return (
    <>
      {MARKS[status] && <span className="entry-mark">{MARKS[status]}</span>}
      {versions && (
        <div className="entry-versions" role="group" aria-label="Versions">
          {step(ChevronLeft, 'Previous version', versions.index - 1, versions.count)}
          {`${versions.index + 1} / ${versions.count}`}
          {step(ChevronRight, 'Next version', versions.index + 1, versions.count)}
        </div>
      )}
    </>
  );
}

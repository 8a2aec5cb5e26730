import { ChevronLeft, ChevronRight, FoldVertical, Pencil, Pin, PinOff, RotateCcw } from 'lucide-react';
import { type ReactNode, memo } from 'react';
import { withSources } from '../../shared/citations.ts';
import { type EntryRow, SPEAKERS } from '../../shared/transcript.ts';
import { useFolding, useRangePreview } from '../compaction/range.ts';
import { engine } from '../engine.ts';
import { CopyButton } from '../markdown/CopyButton.tsx';
import { Markdown } from '../markdown/Markdown.tsx';
import { PlainText } from '../markdown/PlainText.tsx';
import { ReplySpend } from '../models/Spend.tsx';
import { Citations } from '../tools/Citations.tsx';
import { TurnMenu } from '../turns/TurnMenu.tsx';
import { Button } from '../ui/Button.tsx';
import { IconButton } from '../ui/IconButton.tsx';
import { report } from '../ui/notices.ts';
import { Attachments } from './Attachments.tsx';
import { Editor, startEditing } from './Editor.tsx';
import { useIsEditing } from './edits.ts';
import { Foreign } from './Foreign.tsx';
import { useIsOpen } from './reveal.ts';
import { RowToggle } from './RowToggle.tsx';
import { Time } from './Times.tsx';
import { Tool } from './Tool.tsx';

/** A message past twice either of these is clamped to them, so that Show more always has much to show. */
const CLAMP_LENGTH = 750;
const CLAMP_LINES = 10;

const MARKS: Partial<Record<EntryRow['status'], string>> = {
  stopped: 'Stopped',
  failed: 'Cut short',
  unsaved: 'Not saved',
};

interface RowProps {
  conversation: string;
  row: EntryRow;
}

interface Props extends RowProps {
  isLast: boolean;
  isReplying: boolean;
  /** False where the transcript's ending offers Retry already. */
  canRetry: boolean;
}

export const Entry = memo(function Entry({ conversation, row, isLast, isReplying, canRetry }: Props): ReactNode {
  const isEditing = useIsEditing(conversation, row.id);
  const folding = useFolding(conversation, row.depth);
  const isStreaming = row.status === 'streaming';
  return (
    <article
      className={`entry entry-${row.kind}`}
      aria-label={SPEAKERS[row.kind]}
      aria-busy={isStreaming || row.tool?.state === 'running'}
      data-depth={row.depth}
      data-folding={folding}
    >
      {row.kind === 'reasoning' && (
        <Reasoning conversation={conversation} row={row} isThinking={isLast && isReplying} />
      )}
      {row.kind === 'foreign' && (
        <Foreign row={row}>
          <Standing conversation={conversation} row={row} />
        </Foreign>
      )}
      {row.tool && (
        <Tool tool={row.tool}>
          <Standing conversation={conversation} row={row} />
        </Tool>
      )}
      {row.kind === 'user' && row.attachments && <Attachments attachments={row.attachments} />}
      {row.kind === 'assistant' && <Markdown text={row.text} isStreaming={isStreaming} />}
      {row.citations && <Citations citations={row.citations} />}
      {row.kind === 'user' &&
        (isEditing ? <Editor conversation={conversation} entry={row.id} /> : row.text && <Bubble row={row} />)}
      {(row.kind === 'user' || row.kind === 'assistant') && (
        <div className="entry-foot" hidden={isEditing} data-is-last={isLast || undefined}>
          {!isStreaming && <Foot conversation={conversation} row={row} canRetry={canRetry && !isReplying} />}
        </div>
      )}
    </article>
  );
});

function Bubble({ row: { id, text } }: { row: EntryRow }): ReactNode {
  const [isOpen, setIsOpen] = useIsOpen(id);
  const lines = text.slice(0, 2 * CLAMP_LENGTH).split('\n');
  const isLong = text.length > 2 * CLAMP_LENGTH || lines.length > 2 * CLAMP_LINES;
  const isClamped = isLong && !isOpen;
  return (
    <div className="entry-bubble">
      <div dir="auto" className={isClamped ? 'entry-clamped' : undefined}>
        <PlainText text={isClamped ? lines.slice(0, CLAMP_LINES).join('\n').slice(0, CLAMP_LENGTH) : text} />
      </div>
      {isLong && (
        <Button variant="ghost" aria-expanded={isOpen} onClick={() => setIsOpen(!isOpen)}>
          {isOpen ? 'Show less' : 'Show more'}
        </Button>
      )}
    </div>
  );
}

function Reasoning({ conversation, row, isThinking }: RowProps & { isThinking: boolean }): ReactNode {
  const [isOpen, setIsOpen] = useIsOpen(row.id);
  const isStreaming = row.status === 'streaming';
  return (
    <>
      <div className="entry-foot">
        <RowToggle isOpen={isOpen} canOpen={!!row.text} onToggle={() => setIsOpen(!isOpen)}>
          {isThinking ? 'Thinking…' : 'Reasoning'}
        </RowToggle>
        <Standing conversation={conversation} row={row} />
      </div>
      {isOpen && <Markdown text={row.text} isStreaming={isStreaming} />}
    </>
  );
}

function Foot({ conversation, row, canRetry }: RowProps & { canRetry: boolean }): ReactNode {
  const retry = (): void => void engine.chat.retry({ conversation, entry: row.id }).catch(report);
  const compact = (): void => void engine.compaction.start({ conversation, upTo: row.id }).catch(report);
  const preview = useRangePreview(conversation, row.id);
  const { pin } = row;
  const togglePin = (): void =>
    void (pin ? engine.pins.remove({ conversation, pin }) : engine.pins.add({ conversation, entry: row.id })).catch(
      report,
    );
  return (
    <>
      <Standing conversation={conversation} row={row} />
      {pin && (
        <span className="entry-pin">
          <Pin size={12} />
          Pinned
        </span>
      )}
      <div className="entry-actions">
        <CopyButton text={withSources(row.text, row.citations)} label="Copy" />
        {row.kind === 'user' && (
          <IconButton icon={Pencil} label="Edit" onClick={() => startEditing(conversation, row)} />
        )}
        {row.kind === 'assistant' && canRetry && <IconButton icon={RotateCcw} label="Retry" onClick={retry} />}
        <IconButton icon={pin ? PinOff : Pin} label={pin ? 'Unpin' : 'Pin'} onClick={togglePin} />
        {!row.isCompacted && (
          <IconButton icon={FoldVertical} label="Compact up to here" {...preview} onClick={compact} />
        )}
        <TurnMenu conversation={conversation} row={row} />
      </div>
      {row.spend && <ReplySpend spend={row.spend} model={row.model} />}
      <Time time={row.createdAt} />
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

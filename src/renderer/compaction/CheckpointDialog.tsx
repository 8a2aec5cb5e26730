import { type ReactNode, useCallback, useState } from 'react';
import { formatBytes, formatCount, formatMessageRange, formatTokens } from '../../shared/format.ts';
import type { CheckpointReport } from '../../shared/inspector.ts';
import { useLatest } from '../conversations/latest.ts';
import { closeDialog } from '../dialogs.ts';
import { engine } from '../engine.ts';
import { Markdown } from '../markdown/Markdown.tsx';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Field } from '../ui/Field.tsx';
import { Form } from '../ui/Form.tsx';
import { describeCuts } from './cuts.ts';
import './checkpoint.css';

export function useCheckpoint(conversation: string, checkpoint: number): CheckpointReport | null {
  const load = useCallback(() => engine.inspector.checkpoint({ conversation, checkpoint }), [conversation, checkpoint]);
  return useLatest(conversation, load);
}

export function CheckpointDialog(props: { conversation: string; checkpoint: number }): ReactNode {
  const report = useCheckpoint(props.conversation, props.checkpoint);
  const [isEditing, setEditing] = useState(false);
  if (!report) return null;
  const { summary, isEdited, isInUse } = report;
  const title = summary === null ? 'Checkpoint' : isEdited ? 'Edited summary' : 'Summary';
  return (
    <Dialog title={title} className={summary === null ? '' : 'checkpoint-dialog'} onClose={closeDialog}>
      {isEditing ? (
        <Form
          submitLabel="Save the summary"
          onSubmit={(valueOf) => engine.compaction.editSummary({ ...props, text: valueOf('text') })}
          onDone={closeDialog}
          onCancel={() => setEditing(false)}
        >
          <Field label="What the model remembers" hint="Saving makes a new checkpoint. Undo brings this one back.">
            {(field) => <textarea {...field} name="text" dir="auto" autoFocus defaultValue={summary ?? ''} />}
          </Field>
        </Form>
      ) : (
        <div className="form">
          <CheckpointFacts report={report} />
          {summary !== null && (
            <div className="checkpoint-summary" tabIndex={0}>
              <Markdown text={summary} isStreaming={false} />
            </div>
          )}
          {summary !== null && isInUse && (
            <div className="form-actions">
              <Button onClick={() => setEditing(true)}>Edit the summary</Button>
            </div>
          )}
        </div>
      )}
    </Dialog>
  );
}

export function CheckpointFacts({ report }: { report: CheckpointReport }): ReactNode {
  const facts = { 'Went in': wentIn(report), Kept: kept(report), Cut: cut(report) };
  return (
    <dl className="checkpoint-facts">
      {Object.entries(facts).map(([name, lines]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{lines.join('\n') || 'Nothing'}</dd>
        </div>
      ))}
    </dl>
  );
}

function wentIn({ strategy, messages, earlierMessages, tokensBefore }: CheckpointReport): string[] {
  if (strategy === 'fresh' || strategy === 'skip') return [];
  const range = formatMessageRange(earlierMessages + 1, messages);
  const what = earlierMessages > 0 ? `The checkpoint before, and ${range}` : `All of ${range}`;
  return [what, `${formatTokens(tokensBefore)} tokens`];
}

function kept({ keptMessages, keptTokens, tokensAfter, summary, encryptedBytes }: CheckpointReport): string[] {
  const rest = `${formatTokens(tokensAfter - keptTokens)} tokens`;
  return [
    keptMessages > 0 && `${formatCount(keptMessages, 'message')} as written · ${formatTokens(keptTokens)} tokens`,
    summary !== null && `A summary · ${rest}`,
    encryptedBytes > 0 && `An encrypted item, unreadable · ${formatBytes(encryptedBytes)} · ${rest}`,
  ].filter((line) => line !== false);
}

function cut({ strategy, messages, keptMessages, cuts }: CheckpointReport): string[] {
  if (strategy === 'fresh') return [`All ${formatCount(messages, 'message')}, except for pins`];
  const reworded = strategy === 'skip' ? 0 : messages - keptMessages;
  const wording = reworded > 0 ? [`The exact words of ${formatCount(reworded, 'message')}, except for pins`] : [];
  return [...wording, ...describeCuts(cuts)];
}

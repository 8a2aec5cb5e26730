import { type ReactNode, useEffect, useRef } from 'react';
import type { ExportChoice, ExportFormat } from '../../shared/exports.ts';
import { formatCount } from '../../shared/format.ts';
import { titleOf, useCurrent } from '../conversations/current.ts';
import { downloadUrl, engine } from '../engine.ts';
import { saveUrl } from '../ui/browser-files.ts';
import { FormDialog } from '../ui/FormDialog.tsx';
import { notify } from '../ui/notices.ts';
import { Choice } from './Choice.tsx';

export function ExportDialog(): ReactNode {
  const conversation = useCurrent((current) => current.conversation);
  // Closing the dialog cancels the export.
  const running = useRef<AbortController>(undefined);
  useEffect(() => () => running.current?.abort(), []);

  const submit = (valueOf: (name: string) => string): Promise<void> => {
    running.current = new AbortController();
    const choice = { conversation: valueOf('conversation') || null, format: valueOf('format') as ExportFormat };
    return save(choice, running.current.signal);
  };
  return (
    <FormDialog title="Export" submitLabel="Export" onSubmit={submit}>
      <div className="choices" role="radiogroup" aria-label="Conversations">
        {conversation && (
          <Choice
            name="conversation"
            value={conversation.id}
            label="This conversation"
            hint={titleOf(conversation)}
            defaultChecked
          />
        )}
        <Choice
          name="conversation"
          value=""
          label="All conversations"
          hint="A zip with a file for each"
          defaultChecked={!conversation}
        />
      </div>
      <div className="choices" role="radiogroup" aria-label="Format">
        <Choice
          name="format"
          value="markdown"
          label="Markdown"
          hint="The current branch, to read or share"
          defaultChecked
        />
        <Choice name="format" value="json" label="JSON" hint="Everything, to import into Pleat" />
      </div>
      <p className="hint">Compacted messages are included in full. Keys and sign-ins never are.</p>
    </FormDialog>
  );
}

async function save(choice: ExportChoice, signal: AbortSignal): Promise<void> {
  const saved = await engine.exports.save(choice, { signal });
  if (!saved) return;
  if (saved.download) saveUrl(await downloadUrl(saved.download), saved.name);
  notify(`Exported ${formatCount(saved.conversations, 'conversation')} to ${saved.name}`);
}

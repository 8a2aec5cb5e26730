import { Check, CircleAlert, CircleSlash, Import } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatCount } from '../../shared/format.ts';
import type { ImportCounts, ImportNote, ImportReport } from '../../shared/transfer.ts';
import { openConversation } from '../conversations/current.ts';
import { Button } from '../ui/Button.tsx';
import { keepFocus } from '../ui/keys.ts';
import { Toast } from '../ui/Toast.tsx';
import { cancelImport, dismissImport, useImport } from './imports.ts';
import './transfer.css';

const NOTES_SHOWN = 200;

export function ImportToast(): ReactNode {
  const state = useImport();
  if (!state) return null;
  if (state.type === 'report') return <Report report={state} />;
  return (
    <Toast aria-label="Import" icon={<Import size={16} />} isError={false}>
      <p className="job-headline">
        <strong>{state.type === 'upload' ? 'Reading files' : 'Importing'}</strong>
        <span role="timer" aria-live="off">
          {Math.floor(state.fraction * 100)}%
        </span>
      </p>
      <span className="visually-hidden">{`${Math.floor(state.fraction * 4) * 25} percent done`}</span>
      <progress className="import-progress" aria-label="Import progress" value={state.fraction} />
      <p className="job-state import-state" aria-live="off">
        {(state.type === 'progress' && describe(state)) || state.file || 'Looking through the files'}
      </p>
      <Button onMouseDown={keepFocus} onClick={cancelImport}>
        Cancel import
      </Button>
    </Toast>
  );
}

function Report({ report }: { report: ImportReport }): ReactNode {
  const { isCancelled, added, updated, messages, skipped, warnings, newest } = report;
  const Icon = isCancelled ? CircleSlash : skipped.length > 0 ? CircleAlert : Check;
  const open = (): void => {
    openConversation(newest);
    dismissImport();
  };
  return (
    <Toast aria-label="Import" icon={<Icon size={16} />} isError={false} onDismiss={dismissImport}>
      <p className="job-headline">
        <strong>{isCancelled ? 'Import cancelled' : added + updated > 0 ? 'Imported' : 'Nothing new to import'}</strong>
      </p>
      <p className="job-state">{describe(report) || 'Nothing was added.'}</p>
      {messages > 0 && <p className="toast-detail">{formatCount(messages, 'new message')}</p>}
      <Notes summary={`${skipped.length.toLocaleString('en-US')} skipped`} notes={skipped} />
      <Notes summary={formatCount(warnings.length, 'warning')} notes={warnings} />
      {newest && <Button onClick={open}>Open the newest</Button>}
    </Toast>
  );
}

function Notes({ summary, notes }: { summary: string; notes: ImportNote[] }): ReactNode {
  if (notes.length === 0) return null;
  return (
    <details className="import-notes" open={notes.length <= 3}>
      <summary>{summary}</summary>
      <ul>
        {notes.slice(0, NOTES_SHOWN).map(({ name, reason }, index) => (
          <li key={index}>
            <b dir="auto">{name}</b>
            {reason}
          </li>
        ))}
        {notes.length > NOTES_SHOWN && <li>And {notes.length - NOTES_SHOWN} more.</li>}
      </ul>
    </details>
  );
}

/** "12 conversations added · 1 updated". */
function describe({ added, updated, unchanged }: ImportCounts): string {
  return Object.entries({ added, updated, 'already here': unchanged })
    .filter(([, count]) => count > 0)
    .map(
      ([words, count], index) =>
        `${index ? count.toLocaleString('en-US') : formatCount(count, 'conversation')} ${words}`,
    )
    .join(' · ');
}

import { type ReactNode, useEffect, useState } from 'react';
import { BACKUP_LABELS, type Backup } from '../../shared/backups.ts';
import { formatBytes } from '../../shared/format.ts';
import { closeDialog } from '../dialogs.ts';
import { engine } from '../engine.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { Form } from '../ui/Form.tsx';
import { report } from '../ui/notices.ts';
import { Choice } from './Choice.tsx';

export function dateOf({ createdAt }: Backup): string {
  return new Date(createdAt).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
}

export function RestoreDialog(): ReactNode {
  const [backups, setBackups] = useState<Backup[]>();
  const [chosen, setChosen] = useState<Backup>();
  useEffect(() => void engine.backups.list().then(setBackups, report), []);
  if (!backups) return null;
  const backup = chosen ?? backups[0];
  return (
    <Dialog title="Restore a backup" onClose={closeDialog}>
      {backup ? (
        <Form
          submitLabel="Restore"
          variant="danger"
          onSubmit={() => engine.backups.restore({ name: backup.name })}
          onDone={closeDialog}
          onCancel={closeDialog}
        >
          <div className="choices" role="radiogroup" aria-label="Backups">
            {backups.map((each) => (
              <Choice
                key={each.name}
                name="backup"
                label={dateOf(each)}
                hint={`${BACKUP_LABELS[each.kind]} · ${formatBytes(each.size)}`}
                checked={each === backup}
                onChange={() => setChosen(each)}
              />
            ))}
          </div>
          <p>
            All conversations will go back to how they were on <strong>{dateOf(backup)}</strong>. Replies, compactions
            and imports under way will stop.
          </p>
          <p className="hint">
            What you have now is backed up first, so you can undo this unless it is damaged. Accounts and settings stay
            as they are.
          </p>
        </Form>
      ) : (
        <p className="hint">There are no backups yet. Pleat makes one each day that you use it.</p>
      )}
    </Dialog>
  );
}

import type { ReactNode } from 'react';
import { formatCount } from '../../shared/format.ts';
import type { OpenDialog } from '../dialogs.ts';
import { FormDialog } from '../ui/FormDialog.tsx';
import { deleteTurn } from './actions.ts';

export function DeleteTurnDialog({ conversation, entry, impact }: OpenDialog & { name: 'delete-turn' }): ReactNode {
  const counts = { checkpoint: impact.checkpoints, pin: impact.pins, 'look-up': impact.recallResults };
  const parts = Object.entries(counts).flatMap(([noun, count]) => (count > 0 ? [formatCount(count, noun)] : []));
  return (
    <FormDialog
      title="Delete this turn?"
      submitLabel="Delete"
      variant="danger"
      onSubmit={() => deleteTurn(conversation, entry)}
    >
      <p>
        This deletes your message and its replies, and also {new Intl.ListFormat('en').format(parts)} that may hold
        their text.
      </p>
      {impact.checkpoints > 0 && <p className="hint">The other messages stay, and may need to be compacted again.</p>}
    </FormDialog>
  );
}

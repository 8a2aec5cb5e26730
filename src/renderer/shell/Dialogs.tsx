import type { ReactNode } from 'react';
import { DeleteDialog, InstructionsDialog, RenameDialog } from '../conversations/ConversationDialogs.tsx';
import type { OpenDialog } from '../dialogs.ts';
import { SettingsDialog } from '../settings/SettingsDialog.tsx';

export function Dialogs({ dialog }: { dialog: OpenDialog }): ReactNode {
  if (dialog.name === 'settings') return <SettingsDialog section={dialog.section} />;
  if (dialog.name === 'instructions') return <InstructionsDialog />;
  const Dialog = dialog.name === 'rename' ? RenameDialog : DeleteDialog;
  return <Dialog key={dialog.conversation.id} conversation={dialog.conversation} />;
}

import type { ReactNode } from 'react';
import { CheckpointDialog } from '../compaction/CheckpointDialog.tsx';
import { FreshDialog, SummaryDialog } from '../compaction/CompactionDialogs.tsx';
import { InstructionsDialog, RenameDialog } from '../conversations/ConversationDialogs.tsx';
import type { OpenDialog } from '../dialogs.ts';
import { ShortcutsDialog } from '../palette/ShortcutsDialog.tsx';
import { DeleteProjectDialog, MoveDialog, ProjectDialog } from '../projects/ProjectDialogs.tsx';
import { SettingsDialog } from '../settings/SettingsDialog.tsx';
import { ExportDialog } from '../transfer/ExportDialog.tsx';
import { RestoreDialog } from '../transfer/RestoreDialog.tsx';
import { DeleteTurnDialog } from '../turns/DeleteTurnDialog.tsx';

const CONVERSATION_DIALOGS = { rename: RenameDialog, summary: SummaryDialog, fresh: FreshDialog };

export function Dialogs({ dialog }: { dialog: Exclude<OpenDialog, { name: 'search' }> }): ReactNode {
  if (dialog.name === 'settings') return <SettingsDialog section={dialog.section} />;
  if (dialog.name === 'shortcuts') return <ShortcutsDialog />;
  if (dialog.name === 'instructions') return <InstructionsDialog />;
  if (dialog.name === 'checkpoint')
    return <CheckpointDialog conversation={dialog.conversation} checkpoint={dialog.checkpoint} />;
  if (dialog.name === 'delete-turn') return <DeleteTurnDialog {...dialog} />;
  if (dialog.name === 'project') return <ProjectDialog project={dialog.project} />;
  if (dialog.name === 'delete-project') return <DeleteProjectDialog project={dialog.project} />;
  if (dialog.name === 'move') return <MoveDialog conversation={dialog.conversation} />;
  if (dialog.name === 'export') return <ExportDialog />;
  if (dialog.name === 'restore') return <RestoreDialog />;
  const Dialog = CONVERSATION_DIALOGS[dialog.name];
  return <Dialog key={dialog.conversation.id} conversation={dialog.conversation} />;
}

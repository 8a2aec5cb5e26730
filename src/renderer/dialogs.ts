import { create } from 'zustand';
import type { ConversationSummary } from '../shared/conversations.ts';
import type { ProjectSummary } from '../shared/sidebar.ts';
import type { DeletionImpact } from '../shared/turns.ts';

export type SettingsSection = 'general' | 'models' | 'appearance' | 'compaction' | 'tools' | 'accounts' | 'data';

export type SearchScope = 'all' | 'conversation';

export type OpenDialog =
  | { name: 'search'; scope: SearchScope; query?: string }
  | { name: 'settings'; section: SettingsSection }
  | { name: 'shortcuts' }
  | { name: 'instructions' }
  | { name: 'delete-turn'; conversation: string; entry: number; impact: DeletionImpact }
  | { name: 'project'; project: string | null }
  | { name: 'delete-project'; project: ProjectSummary }
  | { name: 'move'; conversation: { id: string; project: string | null } }
  | { name: 'export' }
  | { name: 'checkpoint'; conversation: string; checkpoint: number }
  | { name: 'restore' }
  | { name: 'rename' | 'summary' | 'fresh'; conversation: ConversationSummary };

export const useDialog = create<OpenDialog | null>(() => null);

export function openDialog(dialog: OpenDialog): void {
  useDialog.setState(dialog, true);
}

export function closeDialog(): void {
  useDialog.setState(null, true);
}

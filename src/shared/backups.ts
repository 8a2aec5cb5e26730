export const BACKUP_LABELS = {
  daily: 'Daily',
  manual: 'Made by you',
  migration: 'Before an update',
  restore: 'Before a restore',
} as const;
export type BackupKind = keyof typeof BACKUP_LABELS;

export interface Backup {
  /** Its file's name. */
  name: string;
  kind: BackupKind;
  createdAt: number;
  /** In bytes. */
  size: number;
}

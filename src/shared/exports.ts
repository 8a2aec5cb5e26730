export const EXPORT_FORMATS = ['markdown', 'json'] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

export interface ExportChoice {
  /** Null is all of them. */
  conversation: string | null;
  format: ExportFormat;
}

export interface SavedExport {
  name: string;
  conversations: number;
  /** Set where the host has no save dialog: the browser fetches the file by this id, under `DOWNLOADS_PATH`. */
  download: string | null;
}

import { eventIterator, oc, type } from '@orpc/contract';
import { z } from 'zod';
import type { Backup } from '../backups.ts';
import { EXPORT_FORMATS, type SavedExport } from '../exports.ts';
import type { ImportProgress, ImportReport } from '../transfer.ts';

export const imports = {
  /**
   * Imports files, folders and zips, or all the files of an upload, which is then discarded. Progress comes first and
   * the report last. It fails when it can read no conversation at all. Abort the call to cancel without a report.
   */
  run: oc
    .input(z.object({ paths: z.array(z.string()).default([]), upload: z.uuid().optional() }))
    .output(eventIterator(type<ImportProgress | ImportReport>())),
  /** Stops the running import, which then sends its report. */
  cancel: oc,
  /**
   * For a page that has files but no paths. It makes up the upload's id, numbers its files, and sends each in order,
   * in chunks of UPLOAD_CHUNK_BYTES.
   */
  upload: oc.input(z.object({ upload: z.uuid(), file: z.int(), name: z.string(), chunk: z.instanceof(Blob) })),
  /** Removes an upload that will not be run. */
  discard: oc.input(z.object({ upload: z.uuid() })),
};

/** Desktop only: asks the user what to import. Dismissed, it gives no paths. */
export const dialogs = { open: oc.input(z.object({ kind: z.enum(['files', 'folder']) })).output(type<string[]>()) };

export const exports = {
  /** A null conversation is all of them. Null when the save dialog was dismissed. Abort the call to cancel. */
  save: oc
    .input(z.object({ conversation: z.string().nullable(), format: z.enum(EXPORT_FORMATS) }))
    .output(type<SavedExport | null>()),
};

export const backups = {
  /** Newest first. */
  list: oc.output(type<Backup[]>()),
  create: oc.output(type<Backup>()),
  /** A `restored` event follows. */
  restore: oc.input(z.object({ name: z.string() })),
};

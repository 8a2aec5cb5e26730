import { create } from 'zustand';
import { DESKTOP_BRIDGE, type DesktopBridge } from '../../shared/bridge.ts';
import { type ImportProgress, type ImportReport, UPLOAD_CHUNK_BYTES } from '../../shared/transfer.ts';
import { engine, isDesktop } from '../engine.ts';
import { loadPage } from '../sidebar/list.ts';
import { pickFiles } from '../ui/browser-files.ts';
import { notify, report } from '../ui/notices.ts';

export type ImportState = { type: 'upload'; fraction: number; file: string } | ImportProgress | ImportReport;

export const useImport = create<ImportState | null>(() => null);

const STARTING: ImportProgress = {
  type: 'progress',
  fraction: 0,
  file: '',
  added: 0,
  updated: 0,
  unchanged: 0,
  messages: 0,
};

let uploading: AbortController | undefined;

const show = (state: ImportState | null): void => useImport.setState(state, true);

function importObstacle(): string | null {
  const state = useImport.getState();
  return state && state.type !== 'report' ? 'Wait for the import that is running, or cancel it.' : null;
}

export async function chooseImport(kind: 'files' | 'folder'): Promise<void> {
  const obstacle = importObstacle();
  if (obstacle) return notify(obstacle);
  if (isDesktop) {
    const paths = await engine.dialogs.open({ kind });
    if (paths.length > 0) start(() => run({ paths }));
    return;
  }
  pickFiles(kind, (files) => start(() => upload(files)));
}

/** Call it during the drop: afterwards the browser takes the files back. */
export function importDropped({ files, items }: DataTransfer): void {
  const desktop = (window as { [DESKTOP_BRIDGE]?: DesktopBridge })[DESKTOP_BRIDGE];
  const paths = [...files].map((file) => desktop?.pathOf(file) ?? '');
  if (paths.every(Boolean)) return start(() => run({ paths }));
  const dropped = [...items].flatMap((item) => {
    const entry = item.webkitGetAsEntry();
    return (entry?.isDirectory ? entry : item.getAsFile()) ?? [];
  });
  start(async () => upload((await Promise.all(dropped.map(filesIn))).flat()));
}

async function filesIn(entry: File | FileSystemEntry): Promise<File[]> {
  if (entry instanceof File) return [entry];
  if (entry.isFile)
    return [await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject))];
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: File[][] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return files.flat();
    files.push(...(await Promise.all(batch.map(filesIn))));
  }
}

export function cancelImport(): void {
  if (uploading) uploading.abort();
  else engine.imports.cancel().catch(report);
}

export function dismissImport(): void {
  show(null);
}

function start(work: () => Promise<void>): void {
  const obstacle = importObstacle();
  if (obstacle) return notify(obstacle);
  show(STARTING);
  work().catch((error: unknown) => {
    show(null);
    report(error);
  });
}

async function run(input: { paths: string[] } | { upload: string }): Promise<void> {
  for await (const state of await engine.imports.run(input)) show(state);
  if (importObstacle()) show(null);
  loadPage();
}

async function upload(files: File[]): Promise<void> {
  if (files.length === 0) {
    show(null);
    return notify('That folder is empty.');
  }
  const id = crypto.randomUUID();
  const total = files.reduce((sum, { size }) => sum + size, 0);
  const { signal } = (uploading = new AbortController());
  let sent = 0;
  try {
    for (const [index, file] of files.entries()) {
      for (let offset = 0; offset === 0 || offset < file.size; offset += UPLOAD_CHUNK_BYTES) {
        show({ type: 'upload', fraction: sent / (total || 1), file: file.name });
        const chunk = file.slice(offset, offset + UPLOAD_CHUNK_BYTES);
        await engine.imports.upload({ upload: id, file: index, name: file.name, chunk });
        signal.throwIfAborted();
        sent += chunk.size;
      }
    }
  } catch (error) {
    await engine.imports.discard({ upload: id });
    if (!signal.aborted) throw error;
    show(null);
    return notify('Import cancelled. Nothing was added.');
  } finally {
    uploading = undefined;
  }
  show(STARTING);
  await run({ upload: id });
}

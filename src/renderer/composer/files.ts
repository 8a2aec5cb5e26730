import { create } from 'zustand';
import { type DraftFile, checkFileSize, refuseFile } from '../../shared/attachments.ts';
import { MAX_FILES_PER_MESSAGE } from '../../shared/limits.ts';
import { useCurrent } from '../conversations/current.ts';
import { engine, reloadOn } from '../engine.ts';
import { pickFiles } from '../ui/browser-files.ts';
import { report } from '../ui/notices.ts';
import { isOpen, reportUnlessGone, useDraft, useTextTokens } from './drafts.ts';
import { focusComposer } from './focus.ts';
import { inspectImage } from './scale.ts';

export interface PendingFile {
  key: string;
  name: string;
  conversation: string | null;
}

/** The open draft's files, and those that are on their way into it. */
export const useDraftFiles = create<{ files: DraftFile[]; reading: PendingFile[] }>(() => ({ files: [], reading: [] }));

/** Of every conversation. Files are read one at a time, which keeps their order and bounds the memory. */
const readings = new Set<PendingFile>();
let queue = Promise.resolve();

export function followDraftFiles(): void {
  reloadOn('reset', () => void loadDraftFiles());
  useCurrent.subscribe(({ id }, before) => {
    if (id === before.id) return;
    useDraftFiles.setState({ files: [] });
    useTextTokens.setState(0, true);
    showReadings();
    void loadDraftFiles();
  });
}

export function loadDraftFiles(): Promise<void> {
  const conversation = useCurrent.getState().id;
  return engine.drafts.describe({ conversation }).then(({ files, textTokens }) => {
    if (!isOpen(conversation)) return;
    useDraftFiles.setState({ files });
    if (useDraft.getState()) useTextTokens.setState(textTokens, true);
  }, reportUnlessGone);
}

export function useDraftTokens(): number {
  return useTextTokens() + useDraftFiles(({ files }) => files.reduce((sum, { tokens }) => sum + tokens, 0));
}

export function chooseFiles(): void {
  pickFiles('files', attachFiles);
}

/** Call it during the drop or the paste: afterwards the browser takes the files back. */
export function attachTransferred({ items }: DataTransfer): void {
  const files: File[] = [];
  for (const item of items) {
    const file = item.getAsFile();
    if (!file) continue;
    if (item.webkitGetAsEntry()?.isDirectory) report(refuseFile(file.name, 'It is a folder. Attach the files in it.'));
    else files.push(file);
  }
  attachFiles(files);
}

export function attachFiles(files: File[]): void {
  const conversation = useCurrent.getState().id;
  const present = useDraftFiles.getState();
  const room = Math.max(0, MAX_FILES_PER_MESSAGE - present.files.length - present.reading.length);
  for (const file of files.slice(0, room)) {
    const reading = { key: crypto.randomUUID(), name: file.name, conversation };
    readings.add(reading);
    queue = queue
      .then(() => read(file, reading))
      .catch(report)
      .finally(() => endReading(reading));
  }
  const [first, ...rest] = files.slice(room);
  const others = rest.length > 0 ? `, so ${rest.length} more were left out too` : '';
  if (first) report(refuseFile(first.name, `A message holds up to ${MAX_FILES_PER_MESSAGE} files${others}.`));
  showReadings();
  focusComposer();
}

export function detach(key: number): void {
  useDraftFiles.setState(({ files }) => ({ files: files.filter((file) => file.key !== key) }));
  engine.drafts.detach({ key }).catch((error: unknown) => {
    report(error);
    void loadDraftFiles();
  });
}

/** Ended early, the file is left out. */
export function endReading(reading: PendingFile): void {
  readings.delete(reading);
  showReadings();
}

async function read(file: File, reading: PendingFile): Promise<void> {
  if (!readings.has(reading)) return;
  const { conversation, name } = reading;
  checkFileSize(name, file.size);
  const bytes = await file.arrayBuffer().catch(() => {
    throw refuseFile(name, 'It could not be opened. It may be a folder, or have been moved.');
  });
  const image = await inspectImage(file);
  const options = useCurrent.getState().newOptions;
  const added = await engine.drafts.attach({ conversation, options, name, file: new Blob([bytes]), ...image });
  if (!readings.has(reading)) return detach(added.key);
  if (!isOpen(conversation)) return;
  useDraftFiles.setState(({ files }) => ({ files: [...files.filter(({ key }) => key !== added.key), added] }));
}

function showReadings(): void {
  useDraftFiles.setState({ reading: [...readings].filter(({ conversation }) => isOpen(conversation)) });
}

const DOWNLOAD_START_MS = 60_000;

/** Call it on a key or a click. A chooser that is dismissed never calls back. */
export function pickFiles(kind: 'files' | 'folder', onPick: (files: File[]) => void): void {
  const options = { type: 'file', multiple: true, webkitdirectory: kind === 'folder' };
  const input = Object.assign(document.createElement('input'), options);
  input.addEventListener('change', () => onPick([...(input.files ?? [])]));
  input.click();
}

export function saveUrl(href: string, name: string): void {
  Object.assign(document.createElement('a'), { href, download: name }).click();
}

export function saveFile(file: Blob, name: string): void {
  const href = URL.createObjectURL(file);
  saveUrl(href, name);
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_START_MS);
}

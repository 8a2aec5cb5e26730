import { chmodSync, statSync } from 'node:fs';

const OTHERS = 0o077;
/** Marks a folder that is everyone's, such as /tmp, which is not ours to close. */
const STICKY = 0o1000;

/** Takes other users' access away from a file or folder, whoever made it. */
export function makePrivate(path: string): void {
  const { mode } = statSync(path);
  if (!(mode & OTHERS) || mode & STICKY) return;
  try {
    chmodSync(path, mode & 0o700);
  } catch {
    // Some disks, such as a FAT stick, have no permissions to set.
  }
}

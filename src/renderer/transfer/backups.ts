import { fromProblem } from '../../shared/errors.ts';
import { formatBytes } from '../../shared/format.ts';
import { engine, onEngineEvent } from '../engine.ts';
import { notify, report } from '../ui/notices.ts';

const RESTORED = 'restored';

export async function backUp(): Promise<void> {
  notify(`Backed up (${formatBytes((await engine.backups.create()).size)}).`);
}

export function followBackups(): void {
  if (sessionStorage.getItem(RESTORED)) notify('Backup restored.');
  sessionStorage.removeItem(RESTORED);
  onEngineEvent((event) => {
    if (event.type === 'backup-failed') report(fromProblem(event.problem));
    if (event.type !== 'restored') return;
    // Nothing that the page holds is true any longer, and the open conversation may be gone.
    sessionStorage.setItem(RESTORED, 'yes');
    history.replaceState(null, '', location.pathname + location.search);
    location.reload();
  });
}

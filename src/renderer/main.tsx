import './ui/theme.css';
import './ui/forced-colors.css';
import { createRoot } from 'react-dom/client';
import { followAccounts } from './accounts/accounts.ts';
import { followJobs } from './compaction/jobs.ts';
import { followDrafts } from './composer/drafts.ts';
import { followDraftFiles } from './composer/files.ts';
import { followRoute, useCurrent } from './conversations/current.ts';
import { followSettings } from './settings/settings.ts';
import { App } from './shell/App.tsx';
import { followAppearance } from './shell/appearance.ts';
import { Boundary } from './shell/Boundary.tsx';
import { followHost } from './shell/host.ts';
import { guardLeaving } from './shell/leaving.ts';
import { rescueFocus } from './shell/regions.ts';
import { followList } from './sidebar/list.ts';
import { followWidth } from './sidebar/view.ts';
import { prefetchTranscript } from './transcript/pages.ts';
import { followBackups } from './transfer/backups.ts';
import { followReplies } from './turns/notifications.ts';
import { announceTurns } from './turns/progress.ts';
import { shieldInputMethods } from './ui/keys.ts';

// Everything that the first screen needs is asked for at once, the transcript first, before React starts.
useCurrent.subscribe(({ id }, before) => id !== before.id && prefetchCurrent());
prefetchCurrent();
followRoute();
shieldInputMethods();
followDrafts();
guardLeaving();
followDraftFiles();
followList();
followWidth();
followJobs();
followAccounts();
followAppearance();
followSettings();
followBackups();
followReplies();
followHost();
announceTurns();
rescueFocus();

createRoot(document.getElementById('root') as HTMLElement).render(
  <Boundary subject="This window">
    <App />
  </Boundary>,
);

function prefetchCurrent(): void {
  const { id } = useCurrent.getState();
  if (id !== null) prefetchTranscript(id);
}

import { CircleAlert, Info } from 'lucide-react';
import type { ReactNode } from 'react';
import { needsToast, useJobs } from '../compaction/jobs.ts';
import { JobToast } from '../compaction/JobToast.tsx';
import { useDialog } from '../dialogs.ts';
import { ImportToast } from '../transfer/ImportToast.tsx';
import { Button } from '../ui/Button.tsx';
import { dismissNotice, useNotices } from '../ui/notices.ts';
import { Toast } from '../ui/Toast.tsx';

export function Toasts(): ReactNode {
  const jobs = useJobs();
  const notices = useNotices();
  const hasDialog = useDialog((dialog) => dialog !== null);
  return (
    <section className="toasts" data-is-over-dialog={hasDialog} aria-label="Notifications" aria-live="polite">
      {jobs.filter(needsToast).map((job) => (
        <JobToast key={job.id} job={job} />
      ))}
      <ImportToast />
      {notices.map((notice) => (
        <Toast
          key={notice.text}
          icon={notice.isError ? <CircleAlert size={16} /> : <Info size={16} />}
          isError={notice.isError}
          onDismiss={() => dismissNotice(notice)}
        >
          <p>{notice.text}</p>
          {notice.detail && <p className="toast-detail">{notice.detail}</p>}
          {notice.action && (
            <Button
              onClick={() => {
                dismissNotice(notice);
                notice.action?.run();
              }}
            >
              {notice.action.label}
            </Button>
          )}
        </Toast>
      ))}
    </section>
  );
}

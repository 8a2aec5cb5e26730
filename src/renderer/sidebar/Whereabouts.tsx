import { PanelLeft } from 'lucide-react';
import type { ReactNode } from 'react';
import { runCommand } from '../commands.ts';
import { useCurrent } from '../conversations/current.ts';
import { openDialog } from '../dialogs.ts';
import { useCurrentProject } from '../projects/projects.ts';
import { Button } from '../ui/Button.tsx';
import { IconButton } from '../ui/IconButton.tsx';
import { useView } from './view.ts';

/** The start of the header: the way back to a hidden sidebar, and where the open conversation is kept. */
export function Whereabouts(): ReactNode {
  const isShown = useView((view) => view.isShown);
  const project = useCurrentProject();
  const isArchived = useCurrent(({ conversation }) => conversation?.isArchived);
  const isNew = useCurrent(({ id }) => id === null);
  if (isShown && !project && !isArchived) return null;
  return (
    <div className="whereabouts">
      {!isShown && <IconButton icon={PanelLeft} label="Show sidebar" onClick={() => runCommand('toggle-sidebar')} />}
      {isArchived && <small>Archived</small>}
      {project && (
        <>
          <Button
            variant="ghost"
            className="whereabouts-project"
            aria-label={`Project: ${project.name}`}
            onClick={() => openDialog({ name: 'project', project: project.id })}
          >
            <span dir="auto">{project.name}</span>
          </Button>
          <span className="whereabouts-project" aria-hidden>
            /
          </span>
          {isNew && <strong>New conversation</strong>}
        </>
      )}
    </div>
  );
}

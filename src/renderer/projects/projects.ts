import { useEffect, useState } from 'react';
import { useShallow } from 'zustand/react/shallow';
import type { Project, ProjectSummary } from '../../shared/sidebar.ts';
import { focusComposer } from '../composer/focus.ts';
import { openNew, optionsOf, useCurrent } from '../conversations/current.ts';
import { openDialog } from '../dialogs.ts';
import { engine } from '../engine.ts';
import { useList } from '../sidebar/list.ts';
import { setProjectOpen } from '../sidebar/view.ts';
import type { MenuItem } from '../ui/Menu.tsx';
import { report } from '../ui/notices.ts';

export function useCurrentProject(): ProjectSummary | undefined {
  const id = useCurrent((current) => (current.id && !current.conversation ? null : optionsOf(current).project));
  return useList(useShallow((page) => page?.projects.find((project) => project.id === id)));
}

/** With its instructions, which the sidebar does not carry. Undefined until it has loaded. */
export function useProject(id: string | null): Project | undefined {
  const [project, setProject] = useState<Project>();
  useEffect(() => {
    if (id !== null) engine.projects.get({ project: id }).then(setProject, report);
  }, [id]);
  return project?.id === id ? project : undefined;
}

export function startInProject(project: string): void {
  setProjectOpen(project, true);
  openNew(project);
  // A menu that is closing takes the focus back first.
  requestAnimationFrame(focusComposer);
}

export function projectItems(project: ProjectSummary): MenuItem[] {
  return [
    { label: 'Start a conversation here', run: () => startInProject(project.id) },
    { label: 'Name and instructions…', run: () => openDialog({ name: 'project', project: project.id }) },
    { label: 'Delete project…', startsGroup: true, run: () => openDialog({ name: 'delete-project', project }) },
  ];
}

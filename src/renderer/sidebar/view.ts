import { create } from 'zustand';
import { persist } from 'zustand/middleware';

interface View {
  isShown: boolean;
  isArchive: boolean;
  closedProjects: string[];
}

export const useView = create<View>()(
  persist((): View => ({ isShown: true, isArchive: false, closedProjects: [] }), {
    name: 'pleat:sidebar',
    partialize: ({ isShown, closedProjects }) => ({ isShown, closedProjects }),
  }),
);

export function toggleSidebar(): void {
  useView.setState(({ isShown }) => ({ isShown: !isShown }));
}

export function toggleArchive(): void {
  useView.setState(({ isArchive }) => ({ isArchive: !isArchive, isShown: true }));
}

export function setProjectOpen(project: string, isOpen: boolean): void {
  const others = useView.getState().closedProjects.filter((id) => id !== project);
  useView.setState({ closedProjects: isOpen ? others : [...others, project] });
}

/** Zoomed far in, the window has room for one column, so the sidebar steps aside until it is asked for. */
export function followWidth(): void {
  const narrow = matchMedia('(width < 560px)');
  let hasSteppedAside = false;
  const adapt = (): void => {
    const { isShown } = useView.getState();
    useView.setState({ isShown: !narrow.matches && (isShown || hasSteppedAside) });
    hasSteppedAside = narrow.matches && isShown;
  };
  narrow.addEventListener('change', adapt);
  if (narrow.matches) adapt();
}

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

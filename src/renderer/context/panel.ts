import { create } from 'zustand';

export const usePanel = create(() => ({ isOpen: false }));

export function togglePanel(): void {
  usePanel.setState(({ isOpen }) => ({ isOpen: !isOpen }));
}

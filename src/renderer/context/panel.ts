import { create } from 'zustand';
import { persist } from 'zustand/middleware';

export type PanelTab = 'Inspector' | 'Pins' | 'History' | 'Outline';

export const usePanel = create(
  persist(() => ({ isOpen: false, tab: 'Inspector' as PanelTab }), { name: 'pleat:panel' }),
);

export function togglePanel(): void {
  usePanel.setState(({ isOpen }) => ({ isOpen: !isOpen }));
}

export function showTab(tab: PanelTab): void {
  usePanel.setState({ isOpen: true, tab });
}

import { create } from 'zustand';

/** Not one of `useDialog`'s, so that the commands it lists do not take it for a dialog in their way. */
export const usePalette = create(() => false);

export function togglePalette(): void {
  usePalette.setState((isOpen) => !isOpen, true);
}

export function closePalette(): void {
  usePalette.setState(false, true);
}

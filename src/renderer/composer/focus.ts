import { createRef } from 'react';

export const composerInput = createRef<HTMLTextAreaElement>();

export function focusComposer(): void {
  composerInput.current?.focus();
}

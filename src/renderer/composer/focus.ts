import { createRef } from 'react';

export const composerInput = createRef<HTMLTextAreaElement>();

export function focusComposer(): void {
  composerInput.current?.focus();
}

export function focusComposerEnd(): void {
  const input = composerInput.current;
  input?.focus();
  input?.setSelectionRange(input.value.length, input.value.length);
  input?.scrollTo({ top: input.scrollHeight });
}

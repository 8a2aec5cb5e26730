import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import type { EntryRow } from '../../shared/transcript.ts';
import { composerInput, focusComposer } from '../composer/focus.ts';
import { isSendKey, useIsSpellChecked } from '../composer/preferences.ts';
import { engine } from '../engine.ts';
import { Button } from '../ui/Button.tsx';
import { isKey } from '../ui/keys.ts';
import { report } from '../ui/notices.ts';
import { editKey, useEdits } from './edits.ts';

/** An editor takes the focus when it is opened, and not when it scrolls back into the document. */
let justOpened: string | null = null;
/** The edit that was begun from the composer, to which the focus then returns. */
let fromComposer: string | null = null;

export function startEditing(conversation: string, { id, text }: EntryRow): void {
  justOpened = editKey(conversation, id);
  fromComposer = document.activeElement === composerInput.current ? justOpened : null;
  useEdits.setState({ [justOpened]: { original: text, text } });
}

export function Editor({ conversation, entry }: { conversation: string; entry: number }): ReactNode {
  const key = editKey(conversation, entry);
  const { original = '', text = '' } = useEdits((edits) => edits[key]) ?? {};
  const [isSending, setIsSending] = useState(false);
  const input = useRef<HTMLTextAreaElement>(null);
  const isSpellChecked = useIsSpellChecked();
  const canSend = !isSending && text.trim() !== '';

  useEffect(() => {
    if (justOpened !== key || !input.current) return;
    justOpened = null;
    input.current.focus();
    input.current.selectionStart = input.current.value.length;
  }, [key]);

  function close(): void {
    if (fromComposer === key) focusComposer();
    else input.current?.closest<HTMLElement>('[role="log"]')?.focus({ preventScroll: true });
    useEdits.setState({ [key]: undefined });
  }

  function resend(): void {
    if (!canSend) return;
    setIsSending(true);
    engine.chat.send({ conversation, text, replacing: entry }).then(close, (error: unknown) => {
      setIsSending(false);
      report(error);
    });
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (isKey(event, 'Escape')) close();
    else if (isSendKey(event)) resend();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  return (
    <div className="entry-editor">
      <textarea
        ref={input}
        aria-label="Edited text"
        dir="auto"
        spellCheck={isSpellChecked}
        value={text}
        onChange={({ target }) => useEdits.setState({ [key]: { original, text: target.value } })}
        onKeyDown={onKeyDown}
      />
      <div className="transcript-buttons">
        <span>The original stays as another version.</span>
        <Button variant="ghost" onClick={close}>
          Cancel
        </Button>
        <Button variant="primary" disabled={!canSend} onClick={resend}>
          Resend
        </Button>
      </div>
    </div>
  );
}

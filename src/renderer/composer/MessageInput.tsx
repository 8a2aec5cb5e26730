import { type KeyboardEvent, type ReactNode, useEffect, useLayoutEffect, useState } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { useCurrent } from '../conversations/current.ts';
import { isKey, keepFocus } from '../ui/keys.ts';
import { report } from '../ui/notices.ts';
import { setDraft, useDraft } from './drafts.ts';
import { editLastMessage, isBareUp } from './edit-last.ts';
import { composerInput, focusComposer } from './focus.ts';
import { attachPasted } from './paste.ts';
import { isSendKey, useIsSpellChecked } from './preferences.ts';
import { suggestionsFor } from './slash.ts';
import { submit } from './submit.ts';
import '../ui/popup.css';

const LIST_ID = 'slash-commands';

/** The field holds its own text, so that a keystroke renders nothing unless it changes the suggestions. */
export function MessageInput(): ReactNode {
  const conversation = useCurrent(({ id }) => id);
  const isReplying = useCurrent((current) => current.conversation?.isReplying);
  const matches = useDraft(useShallow(suggestionsFor));
  const isSpellChecked = useIsSpellChecked();
  /** The highlighted suggestion, or null once Escape has put them away. */
  const [index, setIndex] = useState<number | null>(0);
  const suggestions = index === null ? [] : matches;
  const chosen = suggestions[index ?? 0];

  useLayoutEffect(() => {
    showDraft(useDraft.getState());
    return useDraft.subscribe(showDraft);
  }, []);

  useEffect(() => {
    forgetUndoHistory();
    focusComposer();
  }, [conversation]);

  useEffect(() => {
    document.getElementById(`${LIST_ID}-${chosen?.id}`)?.scrollIntoView({ block: 'nearest' });
  }, [chosen]);

  function change(text: string): void {
    setDraft(conversation, text);
    setIndex(0);
  }

  function step(by: number): void {
    setIndex(((index ?? 0) + by + suggestions.length) % suggestions.length);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const draft = useDraft.getState();
    if (chosen ? isKey(event, 'Enter') : isSendKey(event)) void submit(chosen?.word ?? draft);
    else if (!draft && isBareUp(event)) editLastMessage().catch(report);
    else if (!chosen) return;
    else if (isKey(event, 'ArrowDown')) step(1);
    else if (isKey(event, 'ArrowUp')) step(-1);
    else if (isKey(event, 'Tab')) change(`${chosen.word} `);
    else if (isKey(event, 'Escape')) setIndex(null);
    else return;
    event.preventDefault();
  }

  return (
    <>
      <textarea
        ref={composerInput}
        aria-label="Message"
        aria-autocomplete="list"
        aria-controls={chosen && LIST_ID}
        aria-activedescendant={chosen && `${LIST_ID}-${chosen.id}`}
        placeholder={isReplying ? 'Queue a message to follow this reply' : 'Write a message, or / for commands'}
        dir="auto"
        spellCheck={isSpellChecked}
        rows={1}
        onChange={(event) => change(event.target.value)}
        onKeyDown={onKeyDown}
        onPaste={attachPasted}
      />
      {chosen && (
        <div id={LIST_ID} className="popup suggestions" role="listbox" aria-label="Commands" tabIndex={0}>
          {suggestions.map(({ id, word, label }, position) => (
            <div
              key={id}
              id={`${LIST_ID}-${id}`}
              className="popup-item"
              role="option"
              aria-selected={id === chosen.id}
              onPointerMove={() => setIndex(position)}
              onMouseDown={keepFocus}
              onClick={() => void submit(word)}
            >
              {word} <span className="popup-hint">{label}</span>
            </div>
          ))}
        </div>
      )}
    </>
  );
}

function showDraft(draft: string): void {
  const input = composerInput.current;
  if (input && input.value !== draft) input.value = draft;
}

/** Otherwise Undo and Redo replay one conversation's edits on another's draft. Leaving the document is what clears it. */
function forgetUndoHistory(): void {
  const input = composerInput.current;
  input?.replaceWith(input);
}

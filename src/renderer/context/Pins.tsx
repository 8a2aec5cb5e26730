import { LocateFixed, Pencil, PinOff, Plus } from 'lucide-react';
import { type ReactNode, useCallback, useState } from 'react';
import { formatCount, formatTokens } from '../../shared/format.ts';
import type { PinRow } from '../../shared/inspector.ts';
import { useLatest } from '../conversations/latest.ts';
import { engine } from '../engine.ts';
import { revealEntry } from '../transcript/reveal.ts';
import { Button } from '../ui/Button.tsx';
import { Form } from '../ui/Form.tsx';
import { IconButton } from '../ui/IconButton.tsx';
import { report } from '../ui/notices.ts';
import './pins.css';

const AUTHORS = { user: 'You', assistant: 'Assistant', note: 'Note' };
const SHOWN_LENGTH = 400;

export function Pins({ conversation }: { conversation: string }): ReactNode {
  const load = useCallback(() => engine.pins.list({ conversation }), [conversation]);
  const pins = useLatest(conversation, load);
  const [isWriting, setWriting] = useState(false);
  if (!pins) return null;
  const tokens = pins.reduce((sum, pin) => sum + pin.tokens, 0);
  return (
    <>
      <h2>
        {pins.length > 0 ? formatCount(pins.length, 'pin') : 'No pins yet'}
        {pins.length > 0 && <span>{formatTokens(tokens)} tokens</span>}
      </h2>
      <p className="panel-note">
        {pins.length > 0
          ? 'Every request has these word for word, whatever is compacted.'
          : 'Pin a message or write a note, and every request has it word for word, whatever is compacted.'}
      </p>
      <ul className="pins" aria-label="Pins">
        {pins.map((pin) => (
          <PinItem key={pin.id} conversation={conversation} pin={pin} />
        ))}
      </ul>
      {isWriting ? (
        <NoteForm conversation={conversation} onClose={() => setWriting(false)} />
      ) : (
        <Button onClick={() => setWriting(true)}>
          <Plus size={14} />
          Write a note
        </Button>
      )}
    </>
  );
}

function PinItem({ conversation, pin }: { conversation: string; pin: PinRow }): ReactNode {
  const [isEditing, setEditing] = useState(false);
  const { id, entry, author, text, tokens } = pin;
  const unpin = (): void => void engine.pins.remove({ conversation, pin: id }).catch(report);
  return (
    <li>
      {isEditing ? (
        <NoteForm conversation={conversation} note={pin} onClose={() => setEditing(false)} />
      ) : (
        <>
          <header>
            <strong>{AUTHORS[author]}</strong>
            <span>{formatTokens(tokens)} tokens</span>
            {author === 'note' && <IconButton icon={Pencil} label="Edit the note" onClick={() => setEditing(true)} />}
            {entry !== null && (
              <IconButton
                icon={LocateFixed}
                label="Go to the message"
                onClick={() => void revealEntry(conversation, entry)}
              />
            )}
            <IconButton icon={PinOff} label="Unpin" onClick={unpin} />
          </header>
          <p dir="auto">{text.slice(0, SHOWN_LENGTH)}</p>
        </>
      )}
    </li>
  );
}

interface NoteProps {
  conversation: string;
  note?: PinRow;
  onClose: () => void;
}

function NoteForm({ conversation, note, onClose }: NoteProps): ReactNode {
  return (
    <Form
      submitLabel={note ? 'Save the note' : 'Pin the note'}
      onSubmit={(valueOf) => engine.pins.saveNote({ conversation, text: valueOf('text'), pin: note?.id })}
      onDone={onClose}
      onCancel={onClose}
    >
      <textarea
        className="input pin-input"
        name="text"
        aria-label="Note"
        dir="auto"
        autoFocus
        defaultValue={note?.text}
        placeholder="What the model must never lose sight of"
        // Escape would close the panel, and lose the note with it.
        onKeyDown={(event) => event.key === 'Escape' && event.stopPropagation()}
      />
    </Form>
  );
}

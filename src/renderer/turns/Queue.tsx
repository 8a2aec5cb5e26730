import { ArrowUp, CornerDownRight, Pencil, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { insertIntoDraft } from '../composer/drafts.ts';
import { loadDraftFiles } from '../composer/files.ts';
import { useCurrent } from '../conversations/current.ts';
import { engine } from '../engine.ts';
import { IconButton } from '../ui/IconButton.tsx';
import { report } from '../ui/notices.ts';
import './turns.css';

const GLIMPSE_LENGTH = 300;

/** Messages that wait for the reply before them. After a stop or a failure they wait for the user. */
export function Queue(): ReactNode {
  const conversation = useCurrent((current) => (current.conversation?.queue.length ? current.conversation : null));
  if (!conversation) return null;
  const { id, queue, isReplying } = conversation;
  const remove = (message: string, isTakenBack = false): Promise<unknown> =>
    engine.chat.unqueue({ conversation: id, message, isTakenBack }).then(loadDraftFiles);
  const sendNow = (): void => void engine.chat.sendQueued({ conversation: id }).catch(report);
  return (
    <ul className="queue" aria-label="Queued messages">
      {queue.map((message, index) => (
        <li key={message.id}>
          <CornerDownRight size={14} />
          <span dir="auto">
            {[...message.files.map(({ name }) => name), message.text.slice(0, GLIMPSE_LENGTH)]
              .filter(Boolean)
              .join(' · ')}
          </span>
          {index === 0 && <small>{isReplying ? 'Queued' : 'Paused'}</small>}
          {index === 0 && !isReplying && <IconButton icon={ArrowUp} label="Resume the queue" onClick={sendNow} />}
          <IconButton
            icon={Pencil}
            label="Take back to edit"
            onClick={() => void remove(message.id, true).then(() => insertIntoDraft(message.text), report)}
          />
          <IconButton icon={X} label="Remove from the queue" onClick={() => void remove(message.id).catch(report)} />
        </li>
      ))}
    </ul>
  );
}

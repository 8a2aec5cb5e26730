import type { Conversation } from '../../shared/conversations.ts';
import { openConversation, titleOf, useCurrent } from '../conversations/current.ts';
import { onEngineEvent } from '../engine.ts';
import { useSettings } from '../settings/settings.ts';
import { notify } from '../ui/notices.ts';

const TOAST_MS = 8000;

/** Tells of replies that end out of sight: in a toast, or through the system when the user is in another app. */
export function followReplies(): void {
  onEngineEvent((event) => {
    if (event.type === 'reply-ended' && useSettings.getState()?.settings.notifications !== false)
      announce(event.conversation);
  });
}

function announce(conversation: Conversation): void {
  const { id, failure } = conversation;
  const outcome = failure ? 'The reply needs your attention' : 'The reply is ready';
  const open = (): void => openConversation(id);
  if (!document.hasFocus() && Notification.permission === 'granted') {
    // Only the title: a notification can show on a locked screen. The tag makes one of several windows' copies.
    new Notification(titleOf(conversation), { body: outcome, tag: id }).addEventListener('click', () => {
      window.focus();
      open();
    });
  } else if (useCurrent.getState().id !== id) {
    notify(`${outcome} in “${titleOf(conversation)}”.`, { action: { label: 'Open', run: open }, ms: TOAST_MS });
  }
}

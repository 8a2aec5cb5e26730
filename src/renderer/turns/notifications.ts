import type { Conversation } from '../../shared/conversations.ts';
import { openConversation, titleOf, useCurrent } from '../conversations/current.ts';
import { onEngineEvent } from '../engine.ts';
import { useSettings } from '../settings/settings.ts';
import { notify } from '../ui/notices.ts';

const TOAST_MS = 8000;

/** Tells of replies that end or need approval out of sight: in a toast, or through the system when the user is in another app. */
export function followReplies(): void {
  onEngineEvent((event) => {
    if (useSettings.getState()?.settings.notifications === false) return;
    if (event.type === 'approval-asked') announce(event.conversation, 'A tool needs your approval');
    if (event.type === 'reply-ended')
      announce(
        event.conversation,
        event.conversation.failure ? 'The reply needs your attention' : 'The reply is ready',
      );
  });
}

function announce(conversation: Conversation, outcome: string): void {
  const { id } = conversation;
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

import type { SaveMessage, SavedMessage } from '../../shared/bridge.ts';
import { isDraftAtRisk, saveDrafts } from '../composer/drafts.ts';
import { isDesktop } from '../engine.ts';
import { hasUnsentEdit } from '../transcript/edits.ts';

/** Saves what was typed before the page goes, and has the user asked about the rest. */
export function guardLeaving(): void {
  if (isDesktop) addEventListener('message', answerHost);
  addEventListener('beforeunload', (event) => {
    void saveDrafts();
    if (!isDesktop && (isDraftAtRisk() || hasUnsentEdit())) event.preventDefault();
  });
}

function answerHost({ source, data }: MessageEvent<SaveMessage>): void {
  if (source !== window || data.type !== 'pleat:save') return;
  void saveDrafts().then((isSaved) => {
    window.postMessage({ type: 'pleat:saved', isSaved, hasUnsentEdit: hasUnsentEdit() } satisfies SavedMessage, '*');
  });
}

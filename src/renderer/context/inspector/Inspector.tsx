import { type ReactNode, useCallback, useEffect, useMemo, useState } from 'react';
import { formatCost, formatTokens } from '../../../shared/format.ts';
import type { NextRequest } from '../../../shared/inspector.ts';
import { useDraft } from '../../composer/drafts.ts';
import { parseSlash } from '../../composer/slash.ts';
import { useLatest } from '../../conversations/latest.ts';
import { engine } from '../../engine.ts';
import { Button } from '../../ui/Button.tsx';
import { notify, report } from '../../ui/notices.ts';
import { Checkpoints } from './Checkpoints.tsx';
import { Sections } from './Sections.tsx';
import './inspector.css';

const TYPING_PAUSE_MS = 250;
const TIME = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' });

const FIRST: Record<NonNullable<NextRequest['first']>, string> = {
  compaction: 'This is over the limit, so a compaction comes first. The request that leaves will be smaller.',
  prepared: 'This is over the limit, so the prepared checkpoint will replace the older turns first.',
  question: 'This does not fit the window, so Pleat will ask you how to go on.',
};

export function Inspector({ conversation }: { conversation: string }): ReactNode {
  const draft = usePausedDraft();
  const query = useMemo(() => ({ conversation, draft }), [conversation, draft]);
  const request = useLatest(
    conversation,
    useCallback(() => engine.inspector.request(query), [query]),
  );
  if (!request) return null;

  async function copy(): Promise<void> {
    await navigator.clipboard.writeText(await engine.inspector.body({ conversation, draft: messageDraft() }));
    notify('The request is copied.');
  }

  return (
    <>
      <h2>
        Next request
        <Button variant="ghost" disabled={request.unlistedTokens > 0} onClick={() => void copy().catch(report)}>
          Copy as JSON
        </Button>
      </h2>
      <Figures request={request} />
      {request.first && <p className="inspector-warning">{FIRST[request.first]}</p>}
      <Sections query={query} request={request} />
      <Checkpoints conversation={conversation} />
    </>
  );
}

function Figures({ request: { tokens, window, model, cost, cache } }: { request: NextRequest }): ReactNode {
  const [lapsed, setLapsed] = useState(0);
  const until = cache?.until ?? 0;
  useEffect(() => {
    const timer = setTimeout(() => setLapsed(until), until - Date.now());
    return () => clearTimeout(timer);
  }, [until]);
  const isWarm = until > lapsed;
  const later = cost && formatCost(cost.cold) !== formatCost(cost.warm) ? `, then ${formatCost(cost.cold)}` : '';
  return (
    <>
      <div className="inspector-figures">
        <p>
          <strong>{formatTokens(tokens)}</strong> of {formatTokens(window)} tokens
        </p>
        {cost && (
          <p>
            <strong>{formatCost(isWarm ? cost.warm : cost.cold)}</strong> plus the reply
          </p>
        )}
      </div>
      <p className="panel-note">
        {model} · {isWarm ? `Cache warm until about ${TIME.format(until)}${later}` : 'Cache cold'}
      </p>
    </>
  );
}

/** A slash command is never sent. */
function messageDraft(): string {
  const draft = useDraft.getState();
  return parseSlash(draft) ? '' : draft;
}

function usePausedDraft(): string {
  const [draft, setDraft] = useState(messageDraft);
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const unsubscribe = useDraft.subscribe((text) => {
      clearTimeout(timer);
      timer = setTimeout(() => setDraft(messageDraft()), text ? TYPING_PAUSE_MS : 0);
    });
    return () => {
      clearTimeout(timer);
      unsubscribe();
    };
  }, []);
  return draft;
}

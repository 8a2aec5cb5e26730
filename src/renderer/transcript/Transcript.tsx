import { ArrowDown } from 'lucide-react';
import { Fragment, type ReactNode, useCallback, useEffect, useLayoutEffect, useRef, useState } from 'react';
import { useStore } from 'zustand';
import type { Conversation } from '../../shared/conversations.ts';
import { copyAsMarkdown } from '../markdown/copying.ts';
import { JumpToEntry } from '../markdown/EntryLink.tsx';
import { QuoteSelection } from '../turns/QuoteSelection.tsx';
import { Button } from '../ui/Button.tsx';
import { Ending, ProblemNotice, endingOf } from './Ending.tsx';
import { Entry } from './Entry.tsx';
import { Fold } from './Fold.tsx';
import { pagesOf, showPages } from './pages.ts';
import { revealCited, useRevealed } from './reveal.ts';
import { keyOf } from './rows.ts';
import { Scrolling } from './scrolling.ts';
import { stepThroughRows } from './stepping.ts';
import { Day } from './Times.tsx';
import './transcript.css';

const HIGHLIGHT_MS = 4000;

interface Props {
  conversation: Conversation;
}

/** It shows one conversation for life, so give it the conversation's id as its key. */
export function Transcript({ conversation }: Props): ReactNode {
  const [pages] = useState(() => pagesOf(conversation.id));
  const { page, problem } = useStore(pages.store);
  const [isAway, setIsAway] = useState(false);
  const scroller = useRef<HTMLDivElement>(null);
  const scrolling = useRef<Scrolling>(null);

  useLayoutEffect(() => showPages(pages), [pages]);
  useLayoutEffect(() => {
    scrolling.current = new Scrolling(scroller.current!, pages, setIsAway);
    return scrolling.current.start();
  }, [pages]);
  useEffect(() => copyAsMarkdown(scroller.current!), []);
  useLayoutEffect(() => pages.track(conversation), [pages, conversation]);
  useLayoutEffect(() => scrolling.current?.settle(), [page]);

  const revealed = useRevealed((target) => (target?.conversation === conversation.id ? target : null));
  const hasRevealedRow = page?.rows.some((row) => row.kind !== 'checkpoint' && row.id === revealed?.entry) ?? false;
  useLayoutEffect(() => {
    if (!revealed) return undefined;
    // Once the reader has left the row behind, the entry is forgotten and must not be fetched again.
    if (!hasRevealedRow) return useRevealed.getState() === revealed ? pages.showAround(revealed.depth) : undefined;
    const endHighlight = scrolling.current?.reveal(revealed);
    const forget = (): void => useRevealed.setState((target) => (target === revealed ? null : target), true);
    const timer = setTimeout(forget, HIGHLIGHT_MS);
    return () => {
      clearTimeout(timer);
      endHighlight?.();
      forget();
    };
  }, [pages, revealed, hasRevealedRow]);

  const lastEntry = page?.hasNewer ? undefined : page?.rows.findLast((row) => row.kind !== 'checkpoint');
  const ending = page && !page.hasNewer ? endingOf(conversation, lastEntry) : null;

  const jumpToEntry = useCallback(
    (number: number, query?: string) => revealCited(conversation.id, number, query),
    [conversation.id],
  );

  function jumpToLatest(): void {
    pages.showLatest();
    scroller.current?.focus();
  }

  return (
    <div className="transcript">
      {/* A live log would read out every token and every page that loads, so `announceTurns` speaks for it. */}
      <div
        ref={scroller}
        className="transcript-scroller"
        role="log"
        aria-label="Transcript"
        aria-live="off"
        tabIndex={0}
        onKeyDown={stepThroughRows}
      >
        <div className="transcript-column">
          <JumpToEntry value={jumpToEntry}>
            {page?.rows.map((row, index) =>
              row.kind === 'checkpoint' ? (
                <Fold key={keyOf(row)} checkpoint={row} isCard={row.depth < page.firstDepth} />
              ) : (
                <Fragment key={keyOf(row)}>
                  {(index > 0 || !page.hasOlder) && (
                    <Day
                      time={row.createdAt}
                      before={page.rows.slice(0, index).findLast((other) => other.kind !== 'checkpoint')?.createdAt}
                    />
                  )}
                  <Entry
                    conversation={conversation.id}
                    row={row}
                    isLast={row === lastEntry}
                    isReplying={conversation.isReplying}
                    canRetry={!ending || row !== lastEntry}
                  />
                </Fragment>
              ),
            )}
          </JumpToEntry>
          {ending && <Ending ending={ending} conversation={conversation} />}
        </div>
      </div>
      <QuoteSelection />
      <div className="transcript-overlay">
        {problem && <ProblemNotice problem={problem} onRetry={() => pages.load('reload')} />}
        {isAway && (
          <Button className="transcript-jump" onClick={jumpToLatest}>
            <ArrowDown size={14} />
            Jump to latest
          </Button>
        )}
      </div>
    </div>
  );
}

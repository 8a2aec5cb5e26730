import { FoldVertical } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useCallback, useEffect, useLayoutEffect, useRef, useState } from 'react';
import type { Landmark } from '../../shared/outline.ts';
import { useLatest } from '../conversations/latest.ts';
import { engine } from '../engine.ts';
import { revealEntry } from '../transcript/reveal.ts';
import { useReadingDepth } from '../transcript/scrolling.ts';
import { END } from './prompts.ts';
import './outline.css';

/** The list holds this many prompts on either side of a depth, and moves on when scrolled near an end. */
const REACH = 80;
const EDGE_PX = 400;
const DATE = new Intl.DateTimeFormat([], { month: 'short', day: 'numeric' });

/** The depth that the list is loaded around, and whether to scroll there or to stay put. */
interface Centre {
  depth: number;
  isSought: boolean;
}

export function Outline({ conversation }: { conversation: string }): ReactNode {
  const reading = Math.min(useReadingDepth(), END);
  const [centre, setCentre] = useState<Centre>({ depth: reading, isSought: true });
  const [focused, setFocused] = useState<string>();
  const list = useRef<HTMLOListElement>(null);
  const sought = useRef<Centre>(null);
  const load = useCallback(
    async () => ({
      centre,
      ...(await engine.reading.outline({ conversation, depth: centre.depth, older: REACH, newer: REACH })),
    }),
    [conversation, centre],
  );
  const page = useLatest(conversation, load);

  useEffect(() => setCentre((old) => (old.depth === reading ? old : { depth: reading, isSought: true })), [reading]);
  useLayoutEffect(() => {
    if (!page?.centre.isSought || (sought.current === page.centre && page.centre.depth !== END)) return;
    sought.current = page.centre;
    const row = list.current?.children[page.landmarks.findLastIndex(({ depth }) => depth <= page.centre.depth)];
    const isInView = row && Math.abs(distanceFromMiddle(row)) < list.current!.clientHeight / 2 - row.clientHeight;
    if (row && !isInView) list.current!.scrollTop += distanceFromMiddle(row);
  }, [page]);

  if (!page) return null;
  const { landmarks, hasOlder, hasNewer, headDepth } = page;
  if (landmarks.length === 0) return <p className="panel-note">Your prompts will be listed here.</p>;
  const prompts = landmarks.filter(({ kind }) => kind === 'prompt');
  const isReadingHere = !hasNewer || reading <= landmarks.at(-1)!.depth;
  const current = isReadingHere ? prompts.findLast(({ depth }) => depth <= reading) : undefined;
  const tabStop = landmarks.find((landmark) => keyOf(landmark) === focused) ?? current ?? landmarks[0];
  const position = Math.min(centre.depth, headDepth);

  function moveOn(): void {
    const { scrollTop, scrollHeight, clientHeight } = list.current!;
    const isNearEnd =
      (hasOlder && scrollTop < EDGE_PX) || (hasNewer && scrollHeight - scrollTop - clientHeight < EDGE_PX);
    if (!isNearEnd || page?.centre !== centre) return;
    // The browser holds the rows in view still while others are added above, except at the very top.
    if (hasOlder && scrollTop === 0) list.current!.scrollTop = 1;
    const { depth } = landmarks[Math.floor(((scrollTop + clientHeight / 2) / scrollHeight) * landmarks.length)]!;
    setCentre({ depth, isSought: false });
  }

  return (
    <nav className="outline" aria-label="Outline">
      {(hasOlder || hasNewer) && (
        <label className="outline-scrubber">
          Start
          <input
            type="range"
            aria-label="Place in the conversation"
            aria-valuetext={`${Math.round((100 * position) / headDepth)}%`}
            min={0}
            max={100}
            step={0.1}
            value={(100 * position) / headDepth}
            onChange={({ target }) =>
              setCentre({ depth: Math.round((target.valueAsNumber * headDepth) / 100), isSought: true })
            }
          />
          Latest
        </label>
      )}
      <ol ref={list} onScroll={moveOn} onKeyDown={stepFocus}>
        {landmarks.map((landmark, index) => (
          <li key={keyOf(landmark)}>
            <button
              type="button"
              data-kind={landmark.kind}
              aria-current={landmark === current ? 'location' : undefined}
              tabIndex={landmark === tabStop ? 0 : -1}
              title={landmark.text}
              onFocus={() => setFocused(keyOf(landmark))}
              onClick={() => void revealEntry(conversation, landmark.entry)}
            >
              {landmark.kind === 'checkpoint' && <FoldVertical size={14} />}
              <span dir="auto">{landmark.text || 'No text'}</span>{' '}
              <small>{dayOf(landmark) !== dayOf(landmarks[index - 1]) && dayOf(landmark)}</small>
            </button>
          </li>
        ))}
      </ol>
    </nav>
  );
}

function keyOf({ kind, id }: Landmark): string {
  return `${kind}-${id}`;
}

function dayOf(landmark: Landmark | undefined): string {
  return landmark?.kind === 'prompt' ? DATE.format(landmark.createdAt) : '';
}

function distanceFromMiddle(row: Element): number {
  const { top, height } = row.parentElement!.getBoundingClientRect();
  return row.getBoundingClientRect().top + row.clientHeight / 2 - top - height / 2;
}

function stepFocus(event: KeyboardEvent): void {
  if (event.key !== 'ArrowUp' && event.key !== 'ArrowDown') return;
  event.preventDefault();
  const row = (event.target as Element).closest('li');
  (event.key === 'ArrowUp' ? row?.previousElementSibling : row?.nextElementSibling)?.querySelector('button')?.focus();
}

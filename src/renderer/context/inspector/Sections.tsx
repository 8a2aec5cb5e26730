import { Lock } from 'lucide-react';
import { type ReactNode, useCallback, useState } from 'react';
import { formatTokens } from '../../../shared/format.ts';
import type { NextRequest, RequestPart, RequestQuery, Section, SectionKind } from '../../../shared/inspector.ts';
import { useLatest } from '../../conversations/latest.ts';
import { engine } from '../../engine.ts';
import { PlainText } from '../../markdown/PlainText.tsx';
import { revealEntry } from '../../transcript/reveal.ts';
import { Button } from '../../ui/Button.tsx';
import { Disclosure } from './Disclosure.tsx';
import './inspector.css';

const PAGE_SIZE = 12;

/** Each kind's name, and the part of the context bar whose colour it has. */
const KINDS: Record<SectionKind, [label: string, part: string]> = {
  instructions: ['Instructions', 'instructions'],
  tools: ['Tools', 'instructions'],
  kept: ['Kept messages', 'checkpoint'],
  summary: ['Summary', 'checkpoint'],
  encrypted: ['Encrypted checkpoint', 'checkpoint'],
  initial: ['Initial context', 'instructions'],
  pins: ['Pins', 'pins'],
  turns: ['Live turns', 'turns'],
  draft: ['Your draft', 'turns'],
};

interface Props {
  query: RequestQuery;
  request: NextRequest;
}

/** A request's parts in the order in which they are sent. */
export function Sections({ query, request: { sections, unlistedTokens } }: Props): ReactNode {
  const seen = new Map<SectionKind, number>();
  return (
    <>
      <ol className="inspector-list" aria-label="Parts of the request">
        {sections.map((section) => {
          const { kind, count, tokens } = section;
          const [label, part] = KINDS[kind];
          seen.set(kind, (seen.get(kind) ?? 0) + 1);
          const summary = (
            <>
              <i data-part={part} />
              <span>
                {label} {count > 1 && <small>{count.toLocaleString('en-US')}</small>}
              </span>
              <data value={tokens}>{formatTokens(tokens)}</data>
            </>
          );
          return (
            <Disclosure key={`${kind}${seen.get(kind)}`} summary={summary} isOpenAtFirst={kind === 'pins'}>
              {count === 1 && kind !== 'pins' && kind !== 'turns' ? (
                <Text query={query} index={section.first} />
              ) : (
                <Parts query={query} section={section} />
              )}
            </Disclosure>
          );
        })}
      </ol>
      {unlistedTokens > 0 && (
        <p className="panel-note">
          Older turns of {formatTokens(unlistedTokens)} tokens are not listed. They lie far beyond the window.
        </p>
      )}
    </>
  );
}

/** One page at a time, from the newest. */
function Parts({ query, section }: { query: RequestQuery; section: Section }): ReactNode {
  const [pagesBack, setPagesBack] = useState(0);
  const page = Math.min(pagesBack, Math.ceil(section.count / PAGE_SIZE) - 1);
  const end = section.count - page * PAGE_SIZE;
  const start = Math.max(0, end - PAGE_SIZE);
  const [first, limit] = [section.first + start, end - start];
  const load = useCallback(() => engine.inspector.parts({ ...query, first, limit }), [query, first, limit]);
  const parts = useLatest(query.conversation, load);
  return (
    <div className="inspector-parts">
      {section.count > PAGE_SIZE && (
        <div className="inspector-pages">
          <span>
            {start + 1}–{end} of {section.count}
          </span>
          <Button variant="ghost" disabled={start === 0} onClick={() => setPagesBack(page + 1)}>
            Earlier
          </Button>
          <Button variant="ghost" disabled={page === 0} onClick={() => setPagesBack(page - 1)}>
            Later
          </Button>
        </div>
      )}
      <ol>
        {parts?.map((part) => (
          <Part key={part.index} query={query} part={part} />
        ))}
      </ol>
    </div>
  );
}

function Part({ query, part }: { query: RequestQuery; part: RequestPart }): ReactNode {
  const { index, label, preview, tokens, isEncrypted, entry } = part;
  const summary = (
    <>
      <span>
        <b>{label}</b> {isEncrypted && <Lock size={10} />} <bdi>{preview}</bdi>
      </span>
      <data value={tokens}>{formatTokens(tokens)}</data>
    </>
  );
  return (
    <Disclosure summary={summary}>
      <Text query={query} index={index} />
      {entry !== null && (label === 'You' || label === 'Assistant') && (
        <Button variant="ghost" onClick={() => void revealEntry(query.conversation, entry)}>
          Go to the message
        </Button>
      )}
    </Disclosure>
  );
}

function Text({ query, index }: { query: RequestQuery; index: number }): ReactNode {
  const load = useCallback(() => engine.inspector.text({ ...query, index }), [query, index]);
  const text = useLatest(query.conversation, load);
  return (
    <div className="inspector-text" dir="auto" tabIndex={0}>
      <PlainText text={text ?? '…'} />
    </div>
  );
}

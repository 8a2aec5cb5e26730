import { FoldVertical, GitBranch, MessageSquare } from 'lucide-react';
import { type ReactNode, memo } from 'react';
import type { Hit, Snippet } from '../../shared/search.ts';
import { SPEAKERS } from '../../shared/transcript.ts';
import { titleOf } from '../conversations/current.ts';

const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });

export const HitRow = memo(function HitRow({ hit, hasTitle }: { hit: Hit; hasTitle: boolean }): ReactNode {
  const date = <time>{DATE.format(hit.createdAt)}</time>;
  if (hit.entry === null) {
    return (
      <div className="hit-head">
        <MessageSquare size={14} />
        <bdi className="hit-title">{mark(hit.snippet)}</bdi>
        {date}
      </div>
    );
  }
  return (
    <>
      <div className="hit-head">
        {hasTitle && <bdi className="hit-title">{titleOf(hit)}</bdi>}
        <span className={hasTitle ? undefined : 'hit-title'}>{SPEAKERS[hit.kind]}</span>
        {hit.isCompacted && (
          <span className="hit-tag">
            <FoldVertical size={12} />
            Compacted
          </span>
        )}
        {!hit.isOnBranch && (
          <span className="hit-tag">
            <GitBranch size={12} />
            Other branch
          </span>
        )}
        {date}
      </div>
      <div className="hit-snippet" dir="auto">
        {mark(hit.snippet)}
      </div>
    </>
  );
});

function mark(snippet: Snippet): ReactNode {
  return snippet.map((text, index) => (index % 2 ? <mark key={index}>{text}</mark> : text));
}

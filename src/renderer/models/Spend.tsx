import { type ReactNode, useCallback, useId, useState } from 'react';
import { formatCost, formatCount, formatFineCost, formatTokens } from '../../shared/format.ts';
import type { Spend } from '../../shared/models.ts';
import { showTab } from '../context/panel.ts';
import { useLatest } from '../conversations/latest.ts';
import { engine } from '../engine.ts';
import { isKey } from '../ui/keys.ts';
import './spend.css';

const tokensOf = (spend: Spend): string => `${formatTokens(spend.inputTokens + spend.outputTokens)} tokens`;

/** What a turn took, in its reply's footer. */
export function ReplySpend({ spend, model }: { spend: Spend; model: string | null }): ReactNode {
  const label = spend.cost === null ? tokensOf(spend) : formatFineCost(spend.cost);
  return <Figure name="Usage of this reply" label={label} heading={model ?? 'This reply'} spend={spend} />;
}

/** Leads to the History tab, which breaks it down. */
export function ConversationSpend({ conversation }: { conversation: string }): ReactNode {
  const load = useCallback(() => engine.models.spend({ conversation }), [conversation]);
  const spend = useLatest(conversation, load);
  if (!spend) return null;
  const label = spend.cost === null ? tokensOf(spend) : formatCost(spend.cost);
  return (
    <Figure
      name="Usage in all"
      label={label}
      heading="This conversation"
      spend={spend}
      onClick={() => showTab('History')}
    />
  );
}

interface FigureProps {
  name: string;
  label: string;
  heading: string;
  spend: Spend;
  onClick?: () => void;
}

/** The detail shows on hover and on focus. */
function Figure({ name, label, heading, spend, onClick }: FigureProps): ReactNode {
  const id = useId();
  const [isOpen, setIsOpen] = useState(false);
  const { requests, inputTokens, cachedTokens, outputTokens, cost, unpricedRequests } = spend;
  const count = (tokens: number): string => tokens.toLocaleString('en-US');
  const facts = Object.entries({
    Requests: requests > 1 && count(requests),
    Input: count(inputTokens),
    [`Cached (${Math.round((100 * cachedTokens) / inputTokens)}%)`]: count(cachedTokens),
    Output: count(outputTokens),
    Cost: cost !== null && formatFineCost(cost),
    'Not priced': cost !== null && unpricedRequests > 0 && formatCount(unpricedRequests, 'request'),
  }).filter(([, value]) => value);
  return (
    <span className="spend" onPointerEnter={() => setIsOpen(true)} onPointerLeave={() => setIsOpen(false)}>
      <button
        type="button"
        aria-label={`${name}: ${label}`}
        aria-describedby={isOpen ? id : undefined}
        onClick={onClick}
        onFocus={() => setIsOpen(true)}
        onBlur={() => setIsOpen(false)}
        onKeyDown={(event) => isKey(event, 'Escape') && setIsOpen(false)}
      >
        {label}
      </button>
      {isOpen && (
        <span id={id} role="tooltip">
          <strong>{heading}</strong>
          {facts.map(([term, value]) => (
            <span key={term}>
              {term} <b>{value}</b>
            </span>
          ))}
        </span>
      )}
    </span>
  );
}

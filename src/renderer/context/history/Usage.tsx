import type { ReactNode } from 'react';
import type { UsagePurpose, UsageTotal } from '../../../shared/analytics.ts';
import { formatCost, formatCount, formatTokens } from '../../../shared/format.ts';

const PURPOSES: Record<UsagePurpose, string> = {
  replies: 'Replies',
  compaction: 'Compaction',
  ahead: 'Preparing ahead',
  titles: 'Titles',
};

const TOKENS = ['inputTokens', 'cachedTokens', 'outputTokens'] as const;

export function Usage({ totals }: { totals: UsageTotal[] }): ReactNode {
  const hasPrice = isPriced(totals);
  const unpriced = sum(totals, 'unpricedRequests');
  const row = (label: string, parts: UsageTotal[]): ReactNode => (
    <tr key={label}>
      <th scope="row">{label}</th>
      {TOKENS.map((field) => (
        <td key={field}>{formatTokens(sum(parts, field))}</td>
      ))}
      {hasPrice && <td>{isPriced(parts) ? formatCost(sum(parts, 'cost')) : '–'}</td>}
    </tr>
  );
  return (
    <>
      <table className="usage" aria-label="Usage">
        <thead>
          <tr>
            {['Tokens', 'In', 'Cached', 'Out', ...(hasPrice ? ['Cost'] : [])].map((heading) => (
              <th key={heading} scope="col">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{totals.map((total) => row(PURPOSES[total.purpose], [total]))}</tbody>
        {totals.length > 1 && <tfoot>{row('Total', totals)}</tfoot>}
      </table>
      {hasPrice && (
        <p className="panel-note">
          Estimated from list prices.
          {unpriced > 0 && ` The cost leaves out ${formatCount(unpriced, 'request')} with no price.`}
        </p>
      )}
    </>
  );
}

function isPriced(totals: UsageTotal[]): boolean {
  return totals.some(({ cost }) => cost !== null);
}

function sum(totals: UsageTotal[], field: Exclude<keyof UsageTotal, 'purpose'>): number {
  return totals.reduce((total, part) => total + (part[field] ?? 0), 0);
}

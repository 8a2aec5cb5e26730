import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatFineCost, formatTokens } from '../../shared/format.ts';
import type { Model, Quote } from '../../shared/models.ts';

interface Props {
  models: Model[];
  chosen: string;
  /** Empty for a conversation not started yet. */
  quotes: Quote[];
  onChoose: (id: string) => void;
  children: ReactNode;
}

export function ModelList({ models, chosen, quotes, onChoose, children }: Props): ReactNode {
  const hasPrices = models.some(({ price }) => price);
  const hasQuotes = quotes.some(({ cost, compactsFirst }) => cost !== null || compactsFirst);
  return (
    <div className="models-list">
      {models.length > 0 && (
        <div className="models-row models-heading" aria-hidden>
          <span />
          <span>Model</span>
          <span>Window</span>
          {hasPrices && <span className="models-wide">In / out per 1M</span>}
          {hasQuotes && <span className="models-wide">Next turn</span>}
        </div>
      )}
      {models.map(({ id, name, window, price }) => (
        <button key={id} type="button" className="models-row" aria-pressed={id === chosen} onClick={() => onChoose(id)}>
          <span>{id === chosen && <Check size={14} />}</span>
          <span>{name}</span>
          <span>{formatTokens(window)}</span>
          {hasPrices && (
            <span className="models-wide">{price ? `${dollars(price.input)} / ${dollars(price.output)}` : '–'}</span>
          )}
          {hasQuotes && <NextTurn quote={quotes.find(({ model }) => model === id)} />}
        </button>
      ))}
      {children}
    </div>
  );
}

function NextTurn({ quote }: { quote: Quote | undefined }): ReactNode {
  if (quote?.compactsFirst) return <span className="models-wide models-warning">Compacts first</span>;
  if (!quote || quote.cost === null) return <span className="models-wide" />;
  const marks = [quote.isCached && 'cached', quote.isPastPriceJump && '2×'].filter(Boolean).join(' ');
  return (
    <span className="models-wide">
      {marks} <b>{formatFineCost(quote.cost)}</b>
    </span>
  );
}

function dollars(amount: number): string {
  return `$${Number.isInteger(amount) ? amount : amount.toFixed(2)}`;
}

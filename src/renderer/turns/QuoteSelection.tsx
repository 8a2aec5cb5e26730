import { TextQuote } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { Button } from '../ui/Button.tsx';
import { keepFocus } from '../ui/keys.ts';
import { report } from '../ui/notices.ts';
import { quoteSelection } from './actions.ts';
import './turns.css';

/** A button that floats over text selected in the transcript. */
export function QuoteSelection(): ReactNode {
  const [spot, setSpot] = useState<{ left: number; top: number } | null>(null);

  useEffect(() => {
    const listening = new AbortController();
    const options = { signal: listening.signal, capture: true, passive: true };
    const show = (): void => {
      const selection = getSelection();
      const isInTranscript = selection?.anchorNode?.parentElement?.closest('.transcript-column');
      const [line] = isInTranscript && selection?.toString().trim() ? selection.getRangeAt(0).getClientRects() : [];
      setSpot(line ? { left: line.left, top: line.top } : null);
    };
    document.addEventListener('pointerup', show, options);
    document.addEventListener(
      'selectionchange',
      () => setSpot((shown) => (shown && getSelection()?.isCollapsed ? null : shown)),
      options,
    );
    document.addEventListener('scroll', () => setSpot(null), options);
    return () => listening.abort();
  }, []);

  return (
    spot && (
      <Button
        className="quote-selection"
        style={spot}
        onMouseDown={keepFocus}
        onClick={() => void quoteSelection().catch(report)}
      >
        <TextQuote size={14} />
        Quote
      </Button>
    )
  );
}

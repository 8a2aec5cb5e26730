import type { ReactNode } from 'react';

const LONG_TEXT_LENGTH = 20_000;
const GROUP_PIECES = 24;
/** Up to 200 whole lines, within reason; a line with no end in sight is cut after a space, or failing that anywhere. */
const PIECE = /(?:[^\n]{0,2000}\n){1,200}|[^\n]{1,8000}(?:\s|$)|[^\n]{1,8000}/gu;

/** Text of any length, for a parent that keeps whitespace. A long one is laid out only where it is on screen. */
export function PlainText({ text }: { text: string }): ReactNode {
  if (text.length < LONG_TEXT_LENGTH) return text;
  return renderPieces(text.match(PIECE) ?? []);
}

/** Even a skipped piece has its price, so many of them are skipped as groups. */
function renderPieces(pieces: string[]): ReactNode {
  const size = pieces.length > GROUP_PIECES ? GROUP_PIECES : 1;
  return Array.from({ length: Math.ceil(pieces.length / size) }, (_, index) => {
    const group = pieces.slice(index * size, (index + 1) * size);
    const lines = group.reduce((sum, piece) => sum + piece.split('\n').length, 0);
    return (
      <TextPiece key={index} lines={lines}>
        {size > 1 ? renderPieces(group) : group[0]}
      </TextPiece>
    );
  });
}

export function TextPiece({ lines, children }: { lines: number; children: ReactNode }): ReactNode {
  return (
    <span className="text-piece" style={{ containIntrinsicHeight: `auto ${lines}lh` }}>
      {children}
    </span>
  );
}

import type { ReactNode } from 'react';

const LONG_TEXT_LENGTH = 20_000;
/** Up to 200 whole lines, within reason; a line with no end in sight is cut after a space, or failing that anywhere. */
const PIECE = /(?:[^\n]{0,2000}\n){1,200}|[^\n]{1,8000}(?:\s|$)|[^\n]{1,8000}/gu;

/** Text of any length, for a parent that keeps whitespace. A long one is laid out only where it is on screen. */
export function PlainText({ text }: { text: string }): ReactNode {
  if (text.length < LONG_TEXT_LENGTH) return text;
  return text.match(PIECE)?.map((piece, index) => (
    <span key={index} className="text-piece" style={{ containIntrinsicHeight: `auto ${piece.split('\n').length}lh` }}>
      {piece}
    </span>
  ));
}

import { type ReactNode, memo } from 'react';
import './times.css';

const CLOCK = new Intl.DateTimeFormat([], { timeStyle: 'short' });
const DATE = new Intl.DateTimeFormat([], { dateStyle: 'full' });

// The words are drawn from attributes, which keeps them out of selections and of the text that a search marks.

export function Time({ time }: { time: number }): ReactNode {
  return (
    <>
      <time className="entry-time" dateTime={new Date(time).toJSON()} data-clock={CLOCK.format(time)} />
      <span className="entry-date" data-date={DATE.format(time)} />
    </>
  );
}

/** Marks where a day begins. `before` is the time of the row above. A conversation begun today needs no mark. */
export const Day = memo(function Day({ time, before = Date.now() }: { time: number; before?: number }): ReactNode {
  if (new Date(time).toDateString() === new Date(before).toDateString()) return null;
  const date = DATE.format(time);
  return <div className="transcript-day" role="separator" aria-label={date} data-date={date} />;
});

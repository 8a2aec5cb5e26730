const RECENT = [
  ['Today', 0],
  ['Yesterday', 1],
  ['Previous 7 days', 7],
  ['Previous 30 days', 30],
] as const;

const MONTHS = 'January February March April May June July August September October November December'.split(' ');

/** The group that a time falls in, and when that group begins. Days are the calendar's, whatever their length. */
export function dateGroupOf(time: number, now: number): { label: string; since: number } {
  const today = new Date(now);
  for (const [label, days] of RECENT) {
    const since = new Date(today.getFullYear(), today.getMonth(), today.getDate() - days).getTime();
    if (time >= since) return { label, since };
  }
  // An import may have no dates.
  if (time <= 0) return { label: 'Earlier', since: -Infinity };
  const date = new Date(time);
  const [year, month] = [date.getFullYear(), date.getMonth()];
  const label = `${MONTHS[month]}${year === today.getFullYear() ? '' : ` ${year}`}`;
  return { label, since: Math.max(1, new Date(year, month).getTime()) };
}

/** A span of local time, from its start up to its end. */
export type Period = [start: number, end: number];

export const DAY = 86_400_000;
const MAX_YEARS = 20;

const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const DAY_NUMBER = String.raw`(\d{1,2})(?:st|nd|rd|th)?`;
const WORDED = new RegExp(
  String.raw`\b(?:${DAY_NUMBER} (?:of )?)?(${MONTHS.join('|')})\b(?: ${DAY_NUMBER}\b)?(?:,? ?(?:of )?(\d{4})\b)?`,
  'g',
);
const NUMERIC = /\b((?:19|20)\d\d)(?:[-/年](\d\d?)(?:[-/月](\d\d?))?)?(?!\d)/g;
const RELATIVE =
  /\b(?:(last|this|past) (week|month|year)|(\d{1,4}|an?|two|three) (day|week|month|year)s? ago|(yesterday|today))\b/g;
const DAYS: Record<string, number> = { day: 1, week: 7, month: 31, year: 366 };
const COUNTS: Record<string, number> = { this: 0, today: 0, two: 2, three: 3 };

function calendar(year: number, month?: number, day?: number): Period {
  const time = (...parts: [number, number, number]): number => new Date(...parts).getTime();
  if (month === undefined) return [time(year, 0, 1), time(year + 1, 0, 1)];
  return day ? [time(year, month, day), time(year, month, day + 1)] : [time(year, month, 1), time(year, month + 1, 1)];
}

/** The times that a query names. A month without a year is that month in each year of the conversation. */
export function periodsOf(query: string, [first, last]: Period, now: number): Period[] {
  const periods: Period[] = [];
  const lastYear = new Date(last).getFullYear();
  const years = Array.from(
    { length: Math.min(MAX_YEARS, lastYear - new Date(first).getFullYear() + 1) },
    (_, back) => lastYear - back,
  );
  const rest = query
    .toLowerCase()
    .replace(WORDED, (whole, before?: string, month = '', after?: string, year?: string, at = 0) => {
      // Alone, "may" is more often a verb.
      if (whole === 'may' && !/\b(in|of|last|since) $/i.test(query.slice(0, at as number))) return whole;
      for (const each of year ? [Number(year)] : years) {
        periods.push(calendar(each, MONTHS.indexOf(month as string), Number(before ?? after)));
      }
      return '';
    });
  for (const [, year, month, day] of rest.matchAll(NUMERIC)) {
    periods.push(calendar(Number(year), month ? Number(month) - 1 : undefined, Number(day)));
  }
  for (const [, which, whichUnit, count, countUnit, named] of rest.matchAll(RELATIVE)) {
    const word = which ?? count ?? named ?? '';
    const unit = (DAYS[whichUnit ?? countUnit ?? 'day'] ?? 1) * DAY;
    const middle = now - (COUNTS[word] ?? (Number(word) || 1)) * unit;
    const day = new Date(middle);
    // People are loose about weeks and months, so those reach one further on either side.
    periods.push(
      unit === DAY ? calendar(day.getFullYear(), day.getMonth(), day.getDate()) : [middle - unit, middle + unit],
    );
  }
  return periods;
}

// How the benchmarks sum up and print their figures.

export const quantile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.max(0, Math.ceil(values.length * share) - 1)];
export const median = (values: number[]) => quantile(values, 0.5);

export const ms = (time: number) =>
  time >= 1000 ? `${(time / 1000).toFixed(1)} s` : `${time.toFixed(time < 10 ? 1 : 0)} ms`;
export const mb = (bytes: number) => `${(bytes / 1e6).toFixed(bytes < 1e8 ? 1 : 0)} MB`;
export const times = (ratio: number) => `${ratio.toFixed(2)}×`;

/** The figure as a cell. Past its limit it is marked, and the benchmark fails. */
export function atMost(limit: number, figure: number, format: (figure: number) => string) {
  if (figure <= limit) return format(figure);
  process.exitCode = 1;
  return `**${format(figure)}, missed**`;
}

/** Prints Markdown. The first row is the heading. */
export function printTable(rows: string[][]) {
  const widths = rows[0].map((_, column) => Math.max(3, ...rows.map((row) => row[column]?.length ?? 0)));
  const line = (row: string[]) => `| ${widths.map((width, column) => (row[column] ?? '').padEnd(width)).join(' | ')} |`;
  const rule = widths.map((width) => '-'.repeat(width));
  console.log(`${[rows[0], rule, ...rows.slice(1)].map(line).join('\n')}\n`);
}

/** How long the work takes, in milliseconds. */
export async function timed(work: () => unknown) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

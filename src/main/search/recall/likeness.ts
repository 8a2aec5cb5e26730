import { type Term, termsOf } from './terms.ts';

/** A message's opening says what it is about. */
const READ_LENGTH = 400;

/** Each text's words other than the query's, weighted by their rarity among these texts, as a vector of length one. */
export function vectorsOf(texts: readonly string[], asked: readonly Term[]): Map<string, number>[] {
  const askedRoots = new Set(asked.map(({ root }) => root));
  const bags = texts.map((text) =>
    termsOf(text.slice(0, READ_LENGTH)).flatMap(({ root }) => (askedRoots.has(root) ? [] : root)),
  );
  const counts = new Map<string, number>();
  for (const root of bags.flat()) counts.set(root, (counts.get(root) ?? 0) + 1);
  const weightOf = (root: string): number => Math.log((texts.length + 1) / (counts.get(root) ?? 1));
  return bags.map((bag) => {
    const length = Math.hypot(...bag.map(weightOf));
    return new Map(bag.map((root) => [root, weightOf(root) / length]));
  });
}

export function likenessOf(a: Map<string, number>, b: Map<string, number>): number {
  return [...a].reduce((sum, [root, weight]) => sum + weight * (b.get(root) ?? 0), 0);
}

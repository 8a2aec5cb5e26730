// Seeded text for the benchmarks: prose in several scripts, Markdown and code.

const VOCABULARY = 30_000;
const LATIN = 'eeeetttaaooiinnsshhrrdlcumwfgypbvk';
const range = (first: number, count: number) =>
  String.fromCodePoint(...Array.from({ length: count }, (_, index) => first + index));

/** Each has its letters, the length of its words beside English, and what comes between them. */
const SCRIPTS = [
  { letters: LATIN, length: 1, space: ' ' },
  { letters: `${LATIN}éèñüçøß`, length: 1.1, space: ' ' },
  { letters: range(0x430, 32), length: 1, space: ' ' },
  { letters: range(0x3b1, 25), length: 1, space: ' ' },
  { letters: range(0x627, 20), length: 0.8, space: ' ' },
  { letters: `${range(0x915, 20)}${range(0x93e, 6)}`, length: 0.8, space: ' ' },
  { letters: range(0x4e00, 3000), length: 0.3, space: '' },
  { letters: `${range(0x3042, 80)}${range(0x5e00, 60)}`, length: 0.4, space: '' },
  { letters: range(0xac00, 1500), length: 0.4, space: ' ' },
];

const CODE: Record<string, (a: string, b: string, n: number) => string> = {
  typescript: (a, b, n) => `const ${a} = await ${b}({ limit: ${n} }); // ${b}`,
  python: (a, b, n) => `${a} = [${b}(x) for x in range(${n})]`,
  rust: (a, b, n) => `let ${a}: Vec<u32> = ${b}.iter().take(${n}).collect();`,
  sql: (a, b, n) => `SELECT ${a} FROM ${b} WHERE id > ${n};`,
};

/** Numbers from 0 up to 1. */
export function seeded(seed: number) {
  return () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
}

const spell = seeded(2027);
const vocabularies = SCRIPTS.map(({ letters, length }) =>
  Array.from({ length: VOCABULARY }, (_, rank) => {
    const count = Math.ceil((1 + Math.log10(rank + 1) + spell() * 3) * length);
    return Array.from({ length: count }, () => letters[Math.floor(spell() * letters.length)]).join('');
  }),
);

/** The Latin word that is this common, where 0 is the commonest. */
export const wordOfRank = (rank: number) => vocabularies[0][rank];

/** The same seed gives the same texts. */
export class Prose {
  readonly random: () => number;
  readonly #onlyScript: number | undefined;
  #script: number;

  constructor(seed: number, onlyScript?: number) {
    this.#onlyScript = onlyScript;
    this.#script = onlyScript ?? 0;
    this.random = seeded(seed * 7919 + 104_729);
  }

  /** They follow Zipf's law. With `from`, the commonest are left out. */
  words(count: number, from = 1) {
    const word = () => vocabularies[this.#script][Math.floor(from * (VOCABULARY / from) ** this.random()) - 1];
    return Array.from({ length: count }, word).join(SCRIPTS[this.#script].space);
  }

  /** One in four is in another script, and so is its answer. */
  question() {
    this.#script = this.#onlyScript ?? (this.random() < 0.75 ? 0 : this.#between(1, SCRIPTS.length));
    return `${this.words(this.#between(4, 36))}?${this.random() < 0.03 ? ' 🙂' : ''}`;
  }

  answer() {
    const dice = this.random();
    const opening = `${this.words(this.#between(10, 70))}.`;
    if (dice < 0.7) return opening;
    const lines = (line: () => string) => Array.from({ length: this.#between(3, 7) }, line).join('\n');
    if (dice < 0.85)
      return `## ${this.words(3)}\n\n${opening}\n\n${lines(() => `- **${this.words(1)}** ${this.words(7)}`)}`;
    if (dice < 0.89)
      return `${opening}\n\n| a | b |\n| - | - |\n${lines(() => `| ${this.words(2)} | ${this.words(3)} |`)}`;
    if (dice < 0.91) return `${opening}\n\n$$\\sum_{k=1}^{${this.#between(2, 99)}} \\frac{x_k^2}{k}$$`;
    return `${opening}\n\n${this.code(dice < 0.994 ? this.#between(3, 15) : this.#between(100, 400))}`;
  }

  code(lines: number) {
    const [language, line] = Object.entries(CODE)[this.#between(0, 4)];
    const name = () => wordOfRank(this.#between(50, 2000));
    const body = Array.from({ length: lines }, () => line(name(), name(), this.#between(0, 1000)));
    return [`\`\`\`${language}`, ...body, '```'].join('\n');
  }

  #between(least: number, below: number) {
    return least + Math.floor(this.random() * (below - least));
  }
}

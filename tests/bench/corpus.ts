// The benchmarks' data folders. Each is seeded once and kept under the temporary folder. See docs/performance.md.
import { createCipheriv, hash } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type AttachmentPart, type Item, assistantMessage, inputMessage } from '../../src/main/history/items.ts';
import { note } from '../../src/main/history/notes.ts';
import { countItems } from '../../src/main/history/tokens.ts';
import { DEFAULT_MODEL } from '../../src/main/provider/catalogue.ts';
import { MIGRATIONS } from '../../src/main/store/migrations.ts';
import { type Store, openStore } from '../../src/main/store/store.ts';
import { png } from '../engine/sample-files.ts';
import { Prose } from './prose.ts';

const LIVE_TURNS = 100;
const TURNS_PER_WINDOW = 1000;
const TURNS_PER_FORK = 25;
const TURNS_PER_IMAGE = 250;
const RETAINED_TURNS = 400;
const PHOTO_BYTES = 500_000;
const START = Date.UTC(2022, 0, 1);
const MINUTE = 60_000;

/** Holds a conversation straight into the store, as the engine would have left it. */
class Talk {
  readonly id: string;
  prose: Prose;
  readonly #store: Store;
  #time: number;
  #turns = 0;
  #questions: Item[] = [];
  #checkpoint: { id: number; windowNumber: number; tokens: number; from: number } | undefined;

  constructor(store: Store, seed: number, title?: string, model?: string) {
    this.#store = store;
    this.prose = new Prose(seed);
    this.#time = START + seed * 97 * MINUTE;
    this.id = store.conversations.create(this.#time, { title: title ?? this.prose.words(4, 20), model }).id;
    store.conversations.claimTitle(this.id);
  }

  get tokens() {
    const { tokens = 0, from = 0 } = this.#checkpoint ?? {};
    return tokens + (this.#store.branches.head(this.id)?.totalTokens ?? 0) - from;
  }

  /** The branch goes on from a regenerated reply, so each fork adds a span to it. */
  turn({ isForked = false, image = undefined as Buffer | undefined, parent = undefined as null | undefined } = {}) {
    const { entries, usage } = this.#store;
    const createdAt = (this.#time += 5 * MINUTE);
    const item = inputMessage('user', this.prose.question());
    if (image) item.content.unshift(this.#attach(image));
    else this.#questions.push(item);
    const question = entries.add(this.id, { item, parent, createdAt });
    for (let version = 0; version <= Number(isForked); version++) {
      const [inputTokens, reply] = [this.tokens, assistantMessage(this.prose.answer())];
      const entry = entries.add(this.id, { item: reply, parent: question, createdAt, model: DEFAULT_MODEL });
      const outputTokens = countItems([reply]);
      const counts = { inputTokens, cachedTokens: inputTokens, outputTokens, estimate: inputTokens + outputTokens };
      const place = { entry, turn: entry, checkpoint: this.#checkpoint?.id, createdAt };
      usage.record(this.id, {
        ...counts,
        ...place,
        purpose: 'turn',
        identity: 'seed',
        model: DEFAULT_MODEL,
        cost: 0.01,
      });
    }
  }

  turns(count: number) {
    for (let left = count; left > 0; left--) {
      const turn = ++this.#turns;
      const image = turn % TURNS_PER_IMAGE === TURNS_PER_IMAGE - 10 ? png(turn / TURNS_PER_IMAGE, 640, 400) : undefined;
      this.turn({ isForked: turn % TURNS_PER_FORK === 20, image });
    }
  }

  /** A summary, which any account can use. */
  compact() {
    const { attempts, branches, checkpoints } = this.#store;
    const items = [...this.#questions.slice(-RETAINED_TURNS), note('summary', this.prose.words(1200))];
    const [tokensBefore, tokensAfter, anchor] = [this.tokens, countItems(items), branches.head(this.id)!];
    const previous = this.#checkpoint?.id ?? null;
    const windowNumber = (this.#checkpoint?.windowNumber ?? 0) + 1;
    const common = { strategy: 'summary', model: DEFAULT_MODEL, tokensBefore } as const;
    const cause = { trigger: 'auto', reason: 'context_limit', phase: 'pre_turn', identity: 'seed' } as const;
    const attempt = attempts.start(this.id, { ...common, ...cause, window: previous, startedAt: this.#time });
    const id = checkpoints.add(this.id, {
      ...common,
      anchor: anchor.id,
      previous,
      windowNumber,
      items,
      tokensAfter,
      createdAt: this.#time,
      state: 'applied',
      identity: null,
      madeBy: null,
      inputHash: '',
      isMidTurn: false,
      textOffset: 0,
      cuts: {},
    });
    attempts.setResult(attempt, { checkpoint: id, freedTokens: tokensBefore - tokensAfter, retainedImages: 0 });
    attempts.finish(attempt, 'completed', this.#time + 20_000, null);
    this.#checkpoint = { id, windowNumber, tokens: tokensAfter, from: anchor.totalTokens };
    this.#questions = [];
  }

  end() {
    this.#store.conversations.update(this.id, { updatedAt: this.#time });
    return this.id;
  }

  #attach(bytes: Buffer): AttachmentPart {
    const id = this.#store.attachments.put(bytes, this.#time);
    return { type: 'attachment', id, name: 'picture.png', mime: 'image/png', size: bytes.length };
  }
}

/** Its first message has an earlier version. From the last checkpoint's retained messages on, any length is the same. */
function compacted(store: Store, messages: number) {
  const talk = new Talk(store, 20_000, `${messages.toLocaleString('en')} messages`);
  talk.turn();
  talk.turn({ parent: null });
  let left = messages / 2 - 1 - RETAINED_TURNS - LIVE_TURNS;
  for (; left > TURNS_PER_WINDOW; left -= TURNS_PER_WINDOW) {
    talk.turns(TURNS_PER_WINDOW);
    talk.compact();
  }
  talk.turns(left);
  talk.prose = new Prose(1);
  talk.turns(RETAINED_TURNS);
  talk.compact();
  talk.turns(LIVE_TURNS);
  return talk.end();
}

/** Never compacted, with a photograph in every 12,000 tokens. Bytes after a PNG's end make it as large as one. */
function full(store: Store, tokens: number) {
  const talk = new Talk(store, 15_000, `${tokens.toLocaleString('en')} tokens`, 'gpt-6.1-sol');
  const noise = createCipheriv('aes-128-ctr', Buffer.alloc(16), Buffer.alloc(16));
  for (let photos = 0; talk.tokens < tokens;) {
    if (talk.tokens < photos * 12_000) talk.turn();
    else talk.turn({ image: Buffer.concat([png(photos++, 640, 400), noise.update(Buffer.alloc(PHOTO_BYTES))]) });
  }
  return talk.end();
}

/** Most are short, and a few have 60 turns. */
function many(store: Store, count: number) {
  for (let seed = 1; seed <= count; seed++) {
    const talk = new Talk(store, seed);
    talk.turns(Math.floor(60 ** (talk.prose.random() ** 4)));
    talk.end();
  }
}

/** Each fills a store, and gives the id of the conversation to open. */
const CORPORA = {
  /** 2,000 messages, one checkpoint. */
  short: (store: Store) => compacted(store, 2000),
  /** 200,000 messages, 100 checkpoints, 4,000 forks. */
  long: (store: Store) => compacted(store, 200_000),
  /** 10,000 conversations. The newest is that of `short`. */
  library: (store: Store) => (many(store, 9999), compacted(store, 2000)),
  /** Windows of 272k and 922k tokens, nine tenths full. */
  full272k: (store: Store) => full(store, 0.9 * 272_000),
  full922k: (store: Store) => full(store, 0.9 * 922_000),
};
export type CorpusName = keyof typeof CORPORA;

export interface Corpus {
  dataFolder: string;
  conversation: string;
  title: string;
}

const sources = ['corpus.ts', 'prose.ts'].map((name) => readFileSync(join(import.meta.dirname, name), 'utf8'));
const CACHE = join(tmpdir(), 'pleat-corpus', hash('sha256', [...MIGRATIONS, ...sources].join()).slice(0, 12));

function seed(name: CorpusName, folder: string) {
  console.error(`Seeding the ${name} corpus, once…`);
  mkdirSync(CACHE, { recursive: true });
  const unfinished = mkdtempSync(`${folder}-`);
  const store = openStore(unfinished, 'host');
  const conversation = store.write(() => CORPORA[name](store));
  const { title } = store.conversations.get(conversation);
  store.close();
  writeFileSync(join(unfinished, 'corpus.json'), JSON.stringify({ conversation, title }));
  // Another run may have seeded it meanwhile.
  if (existsSync(folder)) rmSync(unfinished, { recursive: true });
  else renameSync(unfinished, folder);
}

/** A folder that goes when this process ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'pleat-bench-'));
  process.setMaxListeners(0).once('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** A copy to run the app on. */
export function copyCorpus(name: CorpusName, dataFolder = scratchFolder()): Corpus {
  const folder = join(CACHE, name);
  if (!existsSync(folder)) seed(name, folder);
  cpSync(folder, dataFolder, { recursive: true });
  return { dataFolder, ...JSON.parse(readFileSync(join(folder, 'corpus.json'), 'utf8')) };
}

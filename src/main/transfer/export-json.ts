import type { Store } from '../store/store.ts';

const FORMAT = { format: 'pleat-conversation', version: 1 };
const PAGE_ENTRIES = 200;

/**
 * Every branch and checkpoint, one to a line. Fields are picked by name, so that nothing about an account can slip in.
 * It reads as it is consumed: hold a snapshot if the conversation may change meanwhile.
 */
export function* exportJson(store: Store, id: string): Generator<string> {
  const { title, updatedAt, model, effort, instructions } = store.conversations.get(id);
  const head = store.branches.head(id)?.id ?? null;
  const fields = JSON.stringify({ ...FORMAT, id, title, updatedAt, model, effort, instructions, head });
  yield fields.slice(0, -1);
  yield* arrayField('entries', entriesOf(store, id));
  yield* arrayField('checkpoints', checkpointsOf(store, id));
  yield '}\n';
}

function* arrayField(name: string, values: Iterable<object>): Generator<string> {
  yield `,\n"${name}":[`;
  let separator = '';
  for (const value of values) {
    yield `${separator}\n${JSON.stringify(value)}`;
    separator = ',';
  }
  yield '\n]';
}

function* entriesOf({ entries }: Store, conversation: string): Generator<object> {
  let page = entries.tree(conversation, undefined, PAGE_ENTRIES);
  for (; page.length > 0; page = entries.tree(conversation, page.at(-1), PAGE_ENTRIES)) {
    for (const { id, parent, status, model, createdAt, item } of page) {
      yield { id, parent, status, model, createdAt, item };
    }
  }
}

function* checkpointsOf({ checkpoints }: Store, conversation: string): Generator<object> {
  for (const id of checkpoints.ids(conversation)) {
    const checkpoint = checkpoints.get(id);
    if (!checkpoint) continue;
    const { anchor, previous, state, strategy, model, messages, tokensBefore, tokensAfter, createdAt, items } =
      checkpoint;
    yield { id, anchor, previous, state, strategy, model, messages, tokensBefore, tokensAfter, createdAt, items };
  }
}

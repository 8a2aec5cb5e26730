import Database from 'better-sqlite3';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { inputMessage } from '../../src/main/history/items.ts';
import { migrate } from '../../src/main/store/migrations.ts';
import { Store } from '../../src/main/store/store.ts';

test('spans give the same branch, siblings and leaves as parent pointers do', () => {
  const step = fc.tuple(fc.constantFrom('append', 'append', 'fork', 'root', 'move'), fc.nat());
  const property = fc.property(fc.array(step, { maxLength: 40, size: 'max' }), (steps) => {
    const db = new Database(':memory:');
    migrate(db);
    const store = new Store(db, null);
    const { id: conversation } = store.conversations.create(0);
    const parents = new Map<number, number | null>();
    const pathTo = (id: number | null): number[] => (id === null ? [] : [...pathTo(parents.get(id)), id]);
    let head: number | null = null;

    for (const [action, pick] of steps) {
      const chosen = [...parents.keys()][pick % parents.size] ?? null;
      if (action === 'move' && chosen) store.branches.moveHead(conversation, (head = chosen));
      else {
        const parent = action === 'append' ? head : action === 'fork' ? chosen : null;
        head = store.entries.add(conversation, { item: inputMessage('user', 'text'), parent, createdAt: 0 });
        parents.set(head, parent);
      }
      expect(store.entries.heads(conversation, 0).map(({ id }) => id)).toEqual(pathTo(head));
      expect(store.entries.range(conversation, 2, 4).map(({ id }) => id)).toEqual(pathTo(head).slice(2, 5));
    }

    const ids = [...parents.keys()];
    for (const id of ids) {
      expect(store.branches.siblings(conversation, id)).toEqual(
        ids.filter((other) => parents.get(other) === parents.get(id)),
      );
      expect(store.branches.newestLeaf(conversation, id)).toBe(ids.findLast((other) => pathTo(other).includes(id)));
      expect(!!store.branches.find(conversation, id)).toBe(pathTo(head).includes(id));
    }
    expect(store.conversations.overview()[0].messages).toBe(pathTo(head).length);
    store.close();
  });
  fc.assert(property, { seed: 2027, numRuns: 60 });
});

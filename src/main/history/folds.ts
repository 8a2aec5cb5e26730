import type { CheckpointRow } from '../../shared/transcript.ts';

/**
 * One fold to an anchor: the newest applied checkpoint there. Of the undone ones, only the one that can be redone
 * shows, and on an anchor that has a fold already, only as that fold's `redo`.
 */
export function visibleFolds(
  rows: readonly CheckpointRow[],
  inUse: CheckpointRow | undefined,
  redoable: CheckpointRow | undefined,
): CheckpointRow[] {
  const newest = new Map(rows.filter(({ state }) => state === 'applied').map(({ depth, id }) => [depth, id]));
  return rows.flatMap((row): CheckpointRow[] => {
    const redo = row.depth === redoable?.depth ? { redo: redoable.id } : {};
    if (row.id === inUse?.id) return [{ ...row, ...redo, isInUse: true }];
    if (row.state === 'undone')
      return row.id === redoable?.id && row.depth !== inUse?.depth ? [{ ...row, ...redo }] : [];
    return row.state === 'applied' && newest.get(row.depth) !== row.id ? [] : [row];
  });
}

import { PleatError } from '../../../shared/errors.ts';
import type { EntryItem } from '../../history/items.ts';
import { type ImportedConversation, type ImportedEntry, UNKNOWN_IDENTITY } from '../imported.ts';
import { titleOf } from './content.ts';
import type { Fields } from './fields.ts';

/** One of the other app's messages. It becomes any number of entries, and none when it is hidden. */
export interface TreeNode {
  id: string;
  parent: string;
  /** Its order among its siblings. */
  rank: number;
  createdAt: number | undefined;
  model: string;
  message: Fields;
}

export interface Tree {
  source: string;
  title: unknown;
  createdAt: number | undefined;
  updatedAt: number | undefined;
  nodes: Map<string, TreeNode>;
  /** When it is not among the nodes, the newest branch is shown. */
  current: string;
}

/** Walks depth first, so the children of a hidden node take its place among its siblings. */
export async function readTree(
  tree: Tree,
  read: (message: Fields) => Promise<EntryItem[]>,
): Promise<ImportedConversation> {
  const { roots, children, orphans } = linkNodes(tree.nodes);
  const createdAt = tree.createdAt ?? earliest(tree.nodes) ?? tree.updatedAt ?? Date.now();
  const entries: ImportedEntry[] = [];
  const stack: { node: TreeNode; above: ImportedEntry | undefined }[] = [];
  const push = (siblings: TreeNode[], above?: ImportedEntry): void => {
    siblings.sort((a, b) => a.rank - b.rank);
    for (const node of siblings.reverse()) stack.push({ node, above });
  };

  let visited = 0;
  let head: ImportedEntry | undefined;
  let newest: ImportedEntry | undefined;
  push(roots);
  for (let step = stack.pop(); step; step = stack.pop(), visited++) {
    const { node } = step;
    let last = step.above;
    for (const [index, item] of (await read(node.message)).entries()) {
      last = {
        source: index === 0 ? node.id : `${node.id}#${index}`,
        parent: last?.source ?? null,
        item,
        createdAt: node.createdAt ?? last?.createdAt ?? createdAt,
        model: node.model || null,
        identity: item.type === 'reasoning' ? UNKNOWN_IDENTITY : null,
      };
      entries.push(last);
    }
    if (node.id === tree.current) head = last;
    const below = children.get(node.id);
    if (below) push(below, last);
    else if (last && last.createdAt >= (newest?.createdAt ?? 0)) newest = last;
  }
  // Only a cycle keeps a node out of reach of every root.
  if (visited < tree.nodes.size)
    throw new PleatError('invalid-input', 'Its messages have a cycle among their parents.');

  return {
    source: tree.source,
    title: titleOf(tree.title, entries),
    createdAt,
    updatedAt: tree.updatedAt ?? newest?.createdAt ?? createdAt,
    head: (head ?? newest)?.source ?? null,
    entries,
    checkpoints: [],
    warnings: orphans > 0 ? ['Some messages follow one that the export lacks. Each starts a branch of its own.'] : [],
  };
}

function linkNodes(nodes: Tree['nodes']): { roots: TreeNode[]; children: Map<string, TreeNode[]>; orphans: number } {
  const roots: TreeNode[] = [];
  const children = new Map<string, TreeNode[]>();
  for (const node of nodes.values()) {
    const siblings = nodes.has(node.parent) ? children.get(node.parent) : roots;
    if (siblings) siblings.push(node);
    else children.set(node.parent, [node]);
  }
  // Roots that all name the same absent parent have lost nothing.
  return { roots, children, orphans: new Set(roots.map((root) => root.parent)).size - 1 };
}

function earliest(nodes: Tree['nodes']): number | undefined {
  let first: number | undefined;
  for (const { createdAt } of nodes.values()) if (createdAt && createdAt < (first ?? Infinity)) first = createdAt;
  return first;
}

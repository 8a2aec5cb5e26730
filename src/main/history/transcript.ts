import { clip } from '../../shared/format.ts';
import { RECALL_TOOL, parseSources } from '../../shared/recall.ts';
import type { CheckpointRow, EntryRow, EntryStatus, Row, ToolUse, Versions } from '../../shared/transcript.ts';
import { citedText } from './citations.ts';
import type { Entry } from './entries.ts';
import { TOOL_DENIED, TOOL_FAILED, type ToolCall, attachmentsOf } from './items.ts';
import { type WebSearchCall, describeSearch } from './web-search.ts';

const MAX_TOOL_TEXT = 20_000;
const MAX_EXCERPT = 400;

/** What became of a call. */
export type Outcome = { output: string } | 'running' | 'interrupted';

export interface TranscriptInput {
  entries: readonly Entry[];
  checkpoints: readonly CheckpointRow[];
  /** The anchor's depth of the checkpoint in use, or -1. */
  compactedDepth: number;
  versionsOf(entry: Entry): Versions | null;
  outcomeOf(call: Entry): Outcome;
}

/** What the reader sees of a stretch of the branch. */
export function buildRows({ entries, checkpoints, compactedDepth, versionsOf, outcomeOf }: TranscriptInput): Row[] {
  const rows = entries.flatMap((entry): Row[] => {
    const { kind, id, depth, status, model, createdAt } = entry;
    if (kind === 'output') return [];
    const isTool = kind === 'call' || kind === 'search';
    const { text, citations } = isTool ? { text: '' } : citedText(entry.item);
    const versions = versionsOf(entry);
    // A deleted entry shows only where it is the way to other versions.
    if (status === 'deleted' && !versions) return [];
    if (kind === 'reasoning' && !text && !versions && status !== 'streaming') return [];
    const row: EntryRow = {
      kind: isTool ? 'tool' : kind,
      id,
      depth,
      text,
      status,
      model,
      createdAt,
      versions,
      isCompacted: depth <= compactedDepth,
    };
    if (entry.item.type === 'function_call') row.tool = toolUse(entry.item, outcomeOf(entry));
    if (entry.item.type === 'web_search_call') row.tool = searchUse(entry.item, status);
    if (citations) row.citations = citations;
    const attachments = attachmentsOf(entry.item).map(({ id, name, mime, size }) => ({ id, name, mime, size }));
    if (attachments.length > 0) row.attachments = attachments;
    return [entry.item.type === 'foreign' ? { ...row, label: entry.item.label, language: entry.item.language } : row];
  });
  // The sort is stable, so a checkpoint stays after its anchor.
  return [...rows, ...checkpoints].sort((a, b) => a.depth - b.depth);
}

function searchUse(call: WebSearchCall, status: EntryStatus): ToolUse {
  const ended = ({ completed: 'done', failed: 'failed', incomplete: 'interrupted' } as const)[call.status];
  const state = status === 'streaming' ? 'running' : ended;
  return { name: 'web_search', state, input: '', output: '', search: clip(describeSearch(call), MAX_EXCERPT) };
}

function toolUse({ name, call_id: callId, arguments: input }: ToolCall, outcome: Outcome): ToolUse {
  const output = typeof outcome === 'string' ? '' : outcome.output;
  const state =
    typeof outcome === 'string'
      ? outcome
      : output.startsWith(TOOL_FAILED)
        ? 'failed'
        : output === TOOL_DENIED
          ? 'denied'
          : 'done';
  const use: ToolUse = { name, callId, state, input: clip(input, MAX_TOOL_TEXT), output: clip(output, MAX_TOOL_TEXT) };
  if (name !== RECALL_TOOL) return use;
  const sources = parseSources(output)?.map((source) => ({ ...source, text: clip(source.text, MAX_EXCERPT) }));
  return { ...use, output: sources ? '' : use.output, recall: { query: clip(queryOf(input), MAX_EXCERPT), sources } };
}

function queryOf(input: string): string {
  try {
    const { query, entry } = JSON.parse(input) as { query?: unknown; entry?: unknown };
    return typeof query === 'string' && !entry ? query : '';
  } catch {
    return '';
  }
}

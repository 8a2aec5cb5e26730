import { PleatError } from '../../shared/errors.ts';
import type { Approval, Decision } from '../../shared/tools.ts';
import type { Row } from '../../shared/transcript.ts';
import { unlessAborted } from '../runtime/abort.ts';

interface Wait {
  callId: string;
  approval: Approval;
  settle(decision: Decision): void;
}

/** The calls that wait for the user: at most one in a conversation, for as long as its turn lasts. */
export class Approvals {
  readonly #waits = new Map<string, Wait>();

  async ask(conversation: string, callId: string, call: Omit<Approval, 'id'>, signal: AbortSignal): Promise<Decision> {
    const decided = new Promise<Decision>((settle) => {
      this.#waits.set(conversation, { callId, approval: { ...call, id: crypto.randomUUID() }, settle });
    });
    try {
      return await unlessAborted(decided, signal);
    } finally {
      this.#waits.delete(conversation);
    }
  }

  decide(id: string, decision: Decision): void {
    const wait = [...this.#waits.values()].find(({ approval }) => approval.id === id);
    if (!wait) throw new PleatError('not-found', 'That tool is no longer waiting for an answer.');
    wait.settle(decision);
  }

  /** Puts the question on its call's row. The calls after it are not running either. */
  mark(conversation: string, rows: readonly Row[]): void {
    const wait = this.#waits.get(conversation);
    if (!wait) return;
    for (const row of rows) {
      if (row.kind === 'checkpoint' || row.tool?.state !== 'running') continue;
      row.tool.state = 'waiting';
      if (row.tool.callId === wait.callId) row.tool.approval = wait.approval;
    }
  }
}

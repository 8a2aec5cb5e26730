import { messageOf } from '../../shared/errors.ts';
import { AWAITING_APPROVAL } from '../../shared/tools.ts';
import { TOOL_FAILED, type ToolCall, toolOutput } from '../history/items.ts';
import { unlessAborted } from '../runtime/abort.ts';
import type { Services } from '../services.ts';
import type { CallContext } from '../tools/tool.ts';
import { resolve } from './resolve.ts';

interface Caller {
  conversation: string;
  signal: AbortSignal;
  waitFor(this: void, words: string | null): void;
}

/** Runs a call and stores its output. Whatever goes wrong is the output, but for Stop, which leaves none. */
export async function runToolCall(services: Services, call: ToolCall, caller: Caller): Promise<void> {
  const { store, clock, events, approvals, tools, mcp } = services;
  const { conversation, signal, waitFor } = caller;
  const show = (waitingFor: string | null): void => {
    waitFor(waitingFor);
    events.publish({ type: 'history', conversation });
  };
  const ask: CallContext['ask'] = async (question) => {
    const decided = approvals.ask(conversation, call.call_id, question, signal);
    show(AWAITING_APPROVAL);
    events.publish({ type: 'approval-asked', conversation: store.conversations.get(conversation) });
    const decision = await decided;
    show(null);
    return decision;
  };

  let output: string;
  try {
    const { access, options, window } = resolve(services, conversation);
    const tool = [...tools, ...mcp.tools()].find(({ name }) => name === call.name);
    if (!tool || !options.tools.includes(tool)) throw new Error(`There is no tool named ${call.name}.`);
    const context = { conversation, identity: access.identity, window, signal, ask };
    output = await unlessAborted(Promise.resolve(tool.run(JSON.parse(call.arguments || '{}'), context)), signal);
  } catch (error) {
    signal.throwIfAborted();
    output = TOOL_FAILED + messageOf(error);
  }
  store.entries.add(conversation, { item: toolOutput(call.call_id, output), createdAt: clock.now() });
  events.publish({ type: 'history', conversation });
}

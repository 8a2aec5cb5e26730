import { expect, onTestFinished } from 'vitest';
import { startRig } from '../engine/rig.ts';
import { type Item, type Request, type Simulator, startSimulator, textOf } from '../simulator/index.ts';
import { type Strategy, startCodex } from './codex-cli.ts';

export const FIRST_MODEL = 'gpt-5.5';
export const COMPACT = Symbol('compact');
export type Step = typeof COMPACT | string | { text: string; model: string };

export interface Scenario {
  strategy: Strategy;
  steps: Step[];
  /** Scripts the simulator, in the same way for both clients. */
  arrange?: (sim: Simulator) => void;
}

const messageOf = (step: Exclude<Step, symbol>) => (typeof step === 'string' ? { text: step, model: undefined } : step);

async function playCodex({ strategy, steps, arrange }: Scenario) {
  const sim = await startSimulator();
  onTestFinished(() => sim.close());
  arrange?.(sim);
  const codex = await startCodex(sim, strategy, FIRST_MODEL);
  for (const step of steps) {
    if (step === COMPACT) await codex.compact();
    else await codex.say(messageOf(step).text, messageOf(step).model);
  }
  expect(codex.log.filter((line) => /decode|missing field/.test(line)).map((line) => line.slice(0, 400))).toEqual([]);
  return sim.requests;
}

async function playPleat({ strategy, steps, arrange }: Scenario) {
  const rig = await startRig({
    account: strategy === 'v2' ? 'codex' : 'api-key',
    // Codex has nothing like working ahead.
    settings: { model: FIRST_MODEL, verbosity: 'low', compaction: { strategy, ahead: false } },
    tools: [{ name: 'update_plan', description: 'Notes a plan.', parameters: { type: 'object' }, run: () => 'Noted.' }],
  });
  arrange?.(rig.sim);
  const conversation = await rig.create();
  for (const step of steps) {
    if (step === COMPACT) {
      expect(await rig.compact(conversation)).toMatchObject({ status: 'done' });
      continue;
    }
    const { text, model } = messageOf(step);
    if (model) await rig.api.conversations.update({ conversation, changes: { model } });
    await rig.say(conversation, text);
  }
  return rig.sim.requests;
}

/** Takes both clients through the same steps, and returns what each sent. The simulator must refuse none of it. */
export async function play(scenario: Scenario) {
  const codex = await playCodex(scenario);
  const pleat = await playPleat(scenario);
  expect([...codex, ...pleat].flatMap((request) => request.refusal ?? [])).toEqual([]);
  return { codex, pleat };
}

/** Our own messages start with a tag such as Q1. Whatever else a client adds is named by its kind, never quoted. */
function label(item: Item, isPrompt: boolean) {
  if (!item.role) return item.type;
  if (item.role === 'assistant') return 'reply';
  const text = textOf(item);
  if (item.role === 'developer' || text.startsWith('<environment_context>')) return 'context';
  if (text.includes('Summary of ')) return 'summary';
  return /^Q\d/.exec(text)?.[0] ?? (isPrompt ? 'prompt' : 'unknown');
}

/** A request's input in order, with a run of initial context as one word. */
export function shape({ kind, body: { input } }: Request) {
  return input
    .map((item, index) => label(item, kind === 'summary' && index === input.length - 1))
    .filter((name, index, names) => name !== 'context' || names[index - 1] !== name)
    .join(' ');
}

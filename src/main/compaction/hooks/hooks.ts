import { hash, randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import type { Trigger } from '../../../shared/compaction.ts';
import { PleatError, messageOf } from '../../../shared/errors.ts';
import { clip } from '../../../shared/format.ts';
import type { Hook, HookEvent, HooksState } from '../../../shared/hooks.ts';
import type { Clock } from '../../runtime/clock.ts';
import { parseJson } from '../../settings/json.ts';
import type { Store } from '../../store/store.ts';
import { childEnvironment } from '../../tools/child-environment.ts';
import { runInWorker } from '../../workers/run.ts';
import type { EffectiveRequest } from '../effective-request.ts';
import type { Progress } from '../order.ts';
import { type Surroundings, runCommand } from './command.ts';
import { readHooks } from './file.ts';

const NAME_LENGTH = 60;
const MESSAGE_LENGTH = 500;

const answerSchema = z.object({
  continue: z.boolean().nullish(),
  stopReason: z.string().nullish(),
  systemMessage: z.string().nullish(),
});

/** The compaction that hooks are told of. */
export interface Occasion {
  effective: EffectiveRequest;
  trigger: Trigger;
  anchor: number;
  progress: Progress;
}

/** The user's commands around a compaction, and which of them are trusted. */
export class Hooks {
  readonly #store: Store;
  readonly #dataFolder: string;
  readonly #path: string;
  readonly #transcripts: string;
  readonly #surroundings: Surroundings;

  constructor(store: Store, clock: Clock, dataFolder: string, environment: Record<string, string | undefined>) {
    const cwd = resolve(dataFolder);
    this.#store = store;
    this.#dataFolder = dataFolder;
    this.#path = join(cwd, 'hooks.json');
    this.#transcripts = join(cwd, 'hook-transcripts');
    this.#surroundings = { clock, cwd, env: childEnvironment(environment) };
    // A crash may have left one behind.
    rmSync(this.#transcripts, { recursive: true, force: true });
  }

  list(): HooksState {
    const path = this.#path;
    try {
      const hooks = readHooks(path).map((hook) => ({ ...hook, isTrusted: this.#isTrusted(hook) }));
      return { path, hooks, problem: null };
    } catch (error) {
      const message = `hooks.json has a mistake, so no hook runs. Correct it or delete it: ${path}`;
      return { path, hooks: [], problem: { code: 'settings', message, detail: messageOf(error) } };
    }
  }

  setTrust(command: string, isTrusted: boolean): void {
    if (isTrusted && !this.list().hooks.some((hook) => hook.command === command))
      throw new PleatError('not-found', 'That command is no longer in hooks.json.');
    this.#store.meta.set(trustKey(command), isTrusted);
  }

  /**
   * Runs the event's trusted hooks in order, and resolves to the reason if one says stop. It never rejects: what goes
   * wrong is noted on the job. With nothing to run it returns undefined, so that nobody has to wait.
   */
  run(event: HookEvent, occasion: Occasion): Promise<string | undefined> | undefined {
    const { note, report } = occasion.progress;
    const trigger = occasion.trigger === 'manual' ? 'manual' : 'auto';
    const { hooks, problem } = this.list();
    if (problem) note(`${problem.message} (${clip(problem.detail ?? '', MESSAGE_LENGTH)})`);
    const matching = hooks.filter((hook) => hook.event === event && hook.triggers.includes(trigger));
    for (const hook of matching)
      if (!hook.isTrusted) note(`${nameOf(hook)} was skipped. To run it, trust it in Settings, under Compaction.`);
    const trusted = matching.filter((hook) => hook.isTrusted);
    if (trusted.length === 0) return undefined;

    report({ phase: 'hook' });
    const { conversation, options } = occasion.effective;
    return this.#withTranscript(conversation, occasion.progress, (path) => {
      const input = {
        session_id: conversation,
        turn_id: String(occasion.anchor),
        transcript_path: path,
        cwd: this.#surroundings.cwd,
        hook_event_name: event,
        model: options.model.id,
        trigger,
      };
      return this.#runInOrder(trusted, `${JSON.stringify(input)}\n`, occasion.progress);
    });
  }

  async #runInOrder(hooks: Hook[], input: string, { signal, note }: Progress): Promise<string | undefined> {
    for (const hook of hooks) {
      // The user may have stopped trusting it while an earlier one ran.
      if (!this.#isTrusted(hook)) continue;
      try {
        const answer = parseAnswer(await runCommand(hook, input, this.#surroundings, signal));
        if (answer.systemMessage) note(clip(answer.systemMessage, MESSAGE_LENGTH));
        if (answer.continue === false)
          return clip(answer.stopReason || `${nameOf(hook)} gave no reason.`, MESSAGE_LENGTH);
      } catch (error) {
        if (signal.aborted) break;
        note(`${nameOf(hook)} failed. ${messageOf(error)}`);
      }
    }
    return undefined;
  }

  async #withTranscript(
    conversation: string,
    { signal, note }: Progress,
    use: (path: string) => Promise<string | undefined>,
  ): Promise<string | undefined> {
    const path = join(this.#transcripts, `${randomUUID()}.json`);
    try {
      await mkdir(this.#transcripts, { recursive: true, mode: 0o700 });
      await runInWorker('transcript', { dataFolder: this.#dataFolder, conversation, path }, { signal });
      signal.throwIfAborted();
      return await use(path);
    } catch (error) {
      if (!signal.aborted) note(`The hooks did not run, as their transcript could not be written. ${messageOf(error)}`);
      return undefined;
    } finally {
      await rm(path, { force: true }).catch(() => note(`The hooks' transcript could not be removed: ${path}`));
    }
  }

  #isTrusted({ command }: Hook): boolean {
    return this.#store.meta.get(trustKey(command)) === true;
  }
}

function parseAnswer(output: Uint8Array): z.infer<typeof answerSchema> {
  try {
    return parseJson(output, answerSchema, {});
  } catch (error) {
    throw new Error(`Its output is not the JSON of an answer: ${messageOf(error)}`, { cause: error });
  }
}

function trustKey(command: string): string {
  return `trusted-hook:${hash('sha256', command)}`;
}

function nameOf({ event, command }: Hook): string {
  return `The ${event} hook “${clip(command, NAME_LENGTH)}”`;
}

import { existsSync, readFileSync } from 'node:fs';
import { z } from 'zod';
import { HOOK_EVENTS, HOOK_TRIGGERS, type Hook } from '../../../shared/hooks.ts';
import { parseJson } from '../../settings/json.ts';

const DEFAULT_TIMEOUT_SECONDS = 600;
const MAX_TIMEOUT_SECONDS = 86_400;

const handler = z.object({
  type: z.literal('command'),
  command: z.string().min(1),
  timeout: z.number().positive().max(MAX_TIMEOUT_SECONDS).nullish(),
});
const groups = z.array(z.object({ matcher: z.string().nullish(), hooks: z.array(handler) })).optional();
/** Codex's other events may be there too, and are passed over. */
const schema = z.object({ hooks: z.object({ PreCompact: groups, PostCompact: groups }) });

/** Throws when the file is malformed. */
export function readHooks(path: string): Hook[] {
  if (!existsSync(path)) return [];
  const file = parseJson(readFileSync(path), schema, { hooks: {} });
  return HOOK_EVENTS.flatMap((event) =>
    (file.hooks[event] ?? []).flatMap(({ matcher, hooks }) => {
      const pattern = new RegExp(matcher === '*' ? '' : (matcher ?? ''));
      const triggers = HOOK_TRIGGERS.filter((trigger) => pattern.test(trigger));
      return hooks.map(({ command, timeout }) => ({
        event,
        command,
        triggers,
        timeoutSeconds: timeout ?? DEFAULT_TIMEOUT_SECONDS,
      }));
    }),
  );
}

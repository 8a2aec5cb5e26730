import { z } from 'zod';
import { parseJson } from '../../settings/json.ts';

const MAX_TIMEOUT_SECONDS = 86_400;
/** Hiding a shorter value, such as "1" or "true", would garble every result. */
const MIN_SECRET_LENGTH = 8;

/** A secret can have any name but these, whose values, such as a folder or "production", belong in results. */
const PLAIN_NAME =
  /^(?!.*(KEY|TOKEN|SECRET|PASS|AUTH|HOOK))(\w+_)?(PATH|DIR|DIRECTORY|FOLDER|ROOT|HOME|FILE|ENV|LEVEL|MODE|REGION|LANG|TZ|TIMEZONE|TRANSPORT)$|^(Accept|Content-Type)$/i;

const values = z.record(z.string(), z.string()).optional();

/** Other apps' keys are kept, so that the file can be shared with them. */
const serverSchema = z
  .looseObject({
    type: z
      .string()
      .refine((type) => type !== 'sse', 'The old SSE transport is not supported. Use Streamable HTTP.')
      .optional(),
    command: z.string().min(1).optional(),
    args: z.array(z.string()).optional(),
    env: values,
    cwd: z.string().optional(),
    url: z
      .url({ protocol: /^https?$/, error: 'Give an address that begins with https:// or http://' })
      .refine((url) => !/^\w+:\/\/[^/]*@/.test(url), 'Put a name and password in "headers", not in the address.')
      .optional(),
    headers: values,
    disabled: z.boolean().optional(),
    timeout: z.number().positive().max(MAX_TIMEOUT_SECONDS, 'Give seconds, up to 86,400.').optional(),
  })
  .refine(({ command, url }) => !command !== !url, 'Give either "command" or "url".');

const fileSchema = z.looseObject({
  mcpServers: z.record(z.string().min(1), serverSchema, 'Put the servers, by name, in an object called "mcpServers".'),
});

export type ServerConfig = z.infer<typeof serverSchema>;
export type ConfigFile = z.infer<typeof fileSchema>;

/** What it throws says where the mistake is, and quotes no value. */
export function parseConfig(bytes: Uint8Array): ConfigFile {
  try {
    return parseJson(bytes, fileSchema, { mcpServers: {} });
  } catch (error) {
    if (!(error instanceof SyntaxError) || !error.message.endsWith('is not valid JSON')) throw error;
  }
  // This kind of syntax error quotes the text around it, which may be a secret.
  throw new Error('It is not valid JSON. Look for a value without double quotes, or a comma too many.');
}

/** Puts the names of a server's `env` and `headers` in place of their values, wherever it repeats one. */
export function hideSecrets({ env, headers }: ServerConfig, text: string): string {
  return Object.entries({ ...env, ...headers })
    .filter(([name]) => !PLAIN_NAME.test(name))
    .flatMap(([name, value]) =>
      [value, JSON.stringify(value).slice(1, -1), value.replace(/^(Bearer|Basic|Token) +/i, '').trim()].map(
        (secret) => ({ name, secret }),
      ),
    )
    .filter(({ secret }) => secret.length >= MIN_SECRET_LENGTH)
    .sort((a, b) => b.secret.length - a.secret.length)
    .reduce((hidden, { name, secret }) => hidden.replaceAll(secret, () => `[hidden: ${name}]`), text);
}

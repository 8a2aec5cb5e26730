import type { ServerResponse } from 'node:http';
import { sendJson } from './http.ts';
import type { Credential, ScriptedError } from './types.ts';

/** A refusal that a correct client can meet: overflow, a stale credential, an unsupported route. */
export class Refusal extends Error {
  readonly status: number;
  readonly code: string | undefined;

  constructor(status: number, message: string, code?: string) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

/** A refusal that is the client's fault. */
export class Malformed extends Refusal {
  constructor(message: string, code?: string, status = 400) {
    super(status, message, code);
  }
}

export function sendError(response: ServerResponse, { status, headers, ...error }: ScriptedError): void {
  const retryable = status === 429 || status >= 500;
  const defaults = {
    message: error.code ?? error.type ?? `Simulated ${status} error.`,
    type: status >= 500 ? 'server_error' : 'invalid_request_error',
    param: null,
    code: null,
  };
  const namesDelay = Object.keys(headers ?? {}).some((name) => /^retry-after/i.test(name));
  const delay: Record<string, string> = retryable && !namesDelay ? { 'retry-after-ms': '0' } : {};
  sendJson(response, status, { error: { ...defaults, ...error } }, { ...delay, ...headers });
}

/** The Codex backend's own checks answer with a bare `detail`; the model's errors keep their code. */
export function sendRefusal(
  response: ServerResponse,
  { status, message, code }: Refusal,
  credential: Credential,
): void {
  if (credential === 'codex' && !code) sendJson(response, status, { detail: message });
  else sendError(response, { status, message, code });
}

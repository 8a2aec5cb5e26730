import { z } from 'zod';
import { PleatError, type ProblemCode, rootCause } from '../../shared/errors.ts';
import { adviceFor, isLoopback } from '../../shared/local-servers.ts';
import type { Credential } from './credential.ts';

const MAX_DETAIL_LENGTH = 500;
/** How Ollama, llama.cpp, vLLM and the like say that a model takes no tools. */
const NO_TOOLS =
  /(not support|unsupported|no endpoints found that support).{0,30}\b(tools|tool use|(tool|function) calling)\b|\b(tools|tool choice|(tool|function) calling)\b.{0,30}(not (supported|enabled)|requires --)/i;
const USAGE_LINK = { label: 'See your usage', url: 'https://chatgpt.com/settings/usage' };

/** A refusal by the server. */
export class ProviderError extends PleatError {
  status: number | undefined;
  retryAfterMs: number | undefined;
}

/** It arrives as an HTTP status with a body, or inside a stream. */
export interface Failure {
  status?: number;
  error: unknown;
  headers?: Headers;
}

const word = z.string().catch('');
const bodySchema = z
  .object({ code: word, type: word, message: word, detail: word, resets_at: z.number().catch(0) })
  .catch((context) => ({ code: '', type: '', message: word.parse(context.value), detail: '', resets_at: 0 }));
type Body = z.infer<typeof bodySchema>;

function classify(status: number | undefined, { code, type, message, detail }: Body): ProblemCode {
  const names = `${code} ${type} ${detail}`;
  if (/context_length_exceeded|exceed_context_size/.test(names) || status === 413) return 'overflow';
  if (names.includes('invalid_encrypted_content')) return 'encrypted-rejected';
  if (names.includes('insufficient_quota') || status === 402) return 'no-credit';
  if (/usage_limit_(reached|exceeded)|usage_not_included|user_not_eligible/.test(names)) return 'plan-limit';
  if (/hardened_oauth_rule_missing|route_not_supported|unsupported_capability/.test(names)) return 'unsupported';
  if (names.includes('rate_limit') || status === 429) return 'rate-limit';
  if (/server_is_overloaded|slow_down|sharing_(usage|user)_unavailable/.test(names) || status === 503)
    return 'overloaded';
  if (status === 401 || names.includes('sharing_invalid_user')) return 'unauthorized';
  // Compatible servers have no agreed code for it.
  if (status === 400 && /(maximum|exceeds?).{0,40}context (length|window|size)/i.test(message)) return 'overflow';
  if (NO_TOOLS.test(message)) return 'no-tools';
  if (names.includes('model_not_found')) return 'invalid-request';
  if (status === 404 || status === 405 || status === 501) return 'unsupported';
  if (status === undefined) return names.includes('invalid') ? 'invalid-request' : 'server';
  return status >= 500 || status === 408 ? 'server' : 'invalid-request';
}

function planLimitAdvice({ code, type, resets_at }: Body): string {
  if (/not_included|not_eligible/.test(code + type)) {
    return 'This ChatGPT plan does not include use in other apps. Choose another account.';
  }
  const until = resets_at ? ` It resets on ${new Date(resets_at * 1000).toLocaleString()}.` : '';
  return `You have reached your ChatGPT plan's limit.${until} See chatgpt.com/settings/usage.`;
}

function advise(code: ProblemCode, body: Body, { kind, baseUrl }: Credential): string {
  const { host } = new URL(baseUrl);
  switch (code) {
    case 'unauthorized':
      return kind === 'api-key'
        ? `${host} did not accept the API key. Check the key, and replace it in Settings.`
        : 'ChatGPT did not accept the sign-in. Sign in again in Settings.';
    case 'overflow':
      return "The conversation does not fit the model's window. Compact it, or choose a model with a larger one.";
    case 'encrypted-rejected':
      return `${host} could not read an encrypted part of this conversation. Try again later.`;
    case 'no-credit':
      return 'This API account is out of credit. Add credit, or choose another account.';
    case 'plan-limit':
      return planLimitAdvice(body);
    case 'rate-limit':
      return `${host} is limiting how fast you can send. Wait a little, then try again.`;
    case 'overloaded':
      return `${host} is overloaded. Try again in a moment, or choose another model.`;
    case 'server':
      return `${host} had an error on its side. Try again in a moment.`;
    case 'unsupported':
      return kind === 'chatgpt'
        ? 'A ChatGPT plan does not allow this request from other apps. Choose another model, or another account.'
        : `${host} does not support this request. Check the account's base URL and the model.`;
    default:
      return `${host} refused the request. Check the model and its options.`;
  }
}

function retryAfter(headers: Headers | undefined): number | undefined {
  const ms = headers?.get('retry-after-ms');
  const after = headers?.get('retry-after');
  const wait = ms ? Number(ms) : after ? Number(after) * 1000 || Date.parse(after) - Date.now() : NaN;
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}

/** Some servers quote the key that they were sent. A very short one is a placeholder, and would match plain words. */
function redact(text: string, token: string): string {
  return (token.length >= 8 ? text.replaceAll(token, '[secret]') : text).slice(0, MAX_DETAIL_LENGTH);
}

export function refusal({ status, error, headers }: Failure, credential: Credential, token: string): ProviderError {
  const body = bodySchema.parse(error);
  const code = classify(status, body);
  const detail = [status, body.message || body.detail || body.code].filter(Boolean).join(': ');
  const refused = new ProviderError(code, advise(code, body, credential), redact(detail, token));
  const link = code === 'plan-limit' ? USAGE_LINK : undefined;
  return Object.assign(refused, { status, link, retryAfterMs: retryAfter(headers) });
}

export function unreachable(error: unknown, { baseUrl }: Credential, token: string): PleatError {
  const cause = rootCause(error);
  if (cause instanceof PleatError) return cause;
  const advice = isLoopback(baseUrl) ? adviceFor(baseUrl) : 'Check your connection, then try again.';
  const message = `Pleat cannot reach ${new URL(baseUrl).host}. ${advice}`;
  return new PleatError('network', message, redact(cause.message, token));
}

export function cutShort(detail?: string): PleatError {
  return new PleatError('cut-stream', 'The connection was cut before the answer was complete. Try again.', detail);
}

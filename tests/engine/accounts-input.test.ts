import { expect, test } from 'vitest';
import { parseBaseUrl, parseKey } from '../../src/main/accounts/api-key.ts';
import { readEndpoints } from '../../src/main/accounts/endpoints.ts';
import { OPENAI_URL } from '../../src/shared/accounts.ts';

const refusal = expect.objectContaining({ code: 'invalid-input', message: expect.not.stringContaining('hunter2') });

test('a pasted key is unwrapped, and one that cannot be a header is refused without being quoted', () => {
  for (const pasted of [
    ' sk-a\n',
    '"sk-a"',
    '“sk-a”',
    'Bearer sk-a',
    `'bearer "sk-a"'`,
    'Authorization: Bearer sk-a',
  ]) {
    expect(parseKey(pasted)).toBe('sk-a');
  }
  for (const pasted of ['hunter2 b', 'hunter2\nb', 'hunter2…b', 'hunter2\0']) {
    expect(() => parseKey(pasted)).toThrow(refusal);
  }
});

test.each([
  [' ', OPENAI_URL],
  ['api.openai.com', OPENAI_URL],
  ['http://API.openai.com/v1/', OPENAI_URL],
  ['"https://api.openai.com/v1/responses"', OPENAI_URL],
  ['llm.example.com/openai/v1/responses/', 'https://llm.example.com/openai/v1'],
  ['localhost.example.com/v1', 'https://localhost.example.com/v1'],
  ['localhost:8080/v1/', 'http://localhost:8080/v1'],
  ['192.168.1.20:1234/v1/chat/completions', 'http://192.168.1.20:1234/v1'],
  ['[::1]:8080', 'http://[::1]:8080'],
  ['http://workstation/v1', 'http://workstation/v1'],
])('the base URL %j means %s', (pasted, url) => {
  expect(parseBaseUrl(pasted, OPENAI_URL)).toBe(url);
});

test.each([
  'https://ada:hunter2@example.com/v1',
  'ada:hunter2@example.com/v1',
  'https://example.com/v1?key=hunter2',
  'ftp://example.com',
  'https:/example.com',
  'https://',
  'sk-hunter2',
  'not a url',
])('the base URL %j is refused without being quoted', (pasted) => {
  expect(() => parseBaseUrl(pasted, OPENAI_URL)).toThrow(refusal);
});

test('an endpoint override counts only on loopback', () => {
  const endpoints = readEndpoints({
    PLEAT_API_URL: 'http://127.0.0.1:4000/v1/',
    PLEAT_CODEX_URL: 'http://127.0.0.1.example.com',
    PLEAT_AUTH_URL: 'http://localhost@example.com',
  });
  expect(endpoints).toEqual({ ...readEndpoints({}), api: 'http://127.0.0.1:4000/v1' });
});

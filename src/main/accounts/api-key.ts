import { OPENAI_URL } from '../../shared/accounts.ts';
import { PleatError } from '../../shared/errors.ts';

// No message here quotes its input: a key is easily pasted into the wrong field.

/** Hosts that seldom have a certificate: this computer and private networks. */
const LOCAL_HOST =
  /^(localhost|.+\.(local|localhost|internal)|\[::1\]|(127\.\d+|10\.\d+|192\.168|172\.(1[6-9]|2\d|3[01]))(\.\d+){2})$/;

function unwrap(pasted: string): string {
  return pasted.replace(/^[\s\u200b"'`“”‘’]+|[\s\u200b"'`“”‘’]+$/g, '');
}

/** The key in what was pasted. It may be empty. */
export function parseKey(pasted: string): string {
  const key = unwrap(unwrap(pasted).replace(/^(authorization:\s*)?bearer\s+/i, ''));
  if (/[^!-~]/.test(key)) {
    throw new PleatError(
      'invalid-input',
      'That key holds a space, a line break or a character that no API key has. Copy the whole key again.',
    );
  }
  return key;
}

/** The base URL in what was pasted, in the one spelling that accounts are compared by. */
export function parseBaseUrl(pasted: string, fallback: string): string {
  const text = unwrap(pasted);
  if (!text) return fallback;
  const refuse = (message: string): PleatError => new PleatError('invalid-input', message);
  const hasScheme = text.includes('://');
  const address = hasScheme ? text : `http://${text}`;
  // Without these checks, a key in this field or a mistyped scheme would be looked up as a host name.
  const hasHost = hasScheme || /^(localhost|[^/]*(\.[^/]+|:\d+|\]))(\/|$)/i.test(text);
  if (!hasHost || /\s/.test(text) || !/^https?:/i.test(address) || !URL.canParse(address)) {
    throw refuse(`That base URL is not a web address. It should look like ${OPENAI_URL}.`);
  }
  const isPlain = hasScheme || LOCAL_HOST.test(new URL(address).hostname);
  const url = new URL(isPlain ? address : `https://${text}`);
  if (url.username || url.password) {
    throw refuse('Take the user name and password out of the base URL, and give the secret as the API key.');
  }
  if (url.search || url.hash) throw refuse('A base URL cannot have a part after “?” or “#”. Take that part out.');
  const path = url.pathname.replace(/(\/responses|\/chat\/completions)?\/*$/, '');
  if (url.host === new URL(OPENAI_URL).host && (path === '' || path === '/v1')) return OPENAI_URL;
  return url.origin + path;
}

import { type KeyObject, generateKeyPairSync, sign } from 'node:crypto';

const KEY_ID = 'simulator';
let pair: { publicKey: KeyObject; privateKey: KeyObject } | undefined;

/** Made on first use: most tests never sign in. */
function keys(): NonNullable<typeof pair> {
  return (pair ??= generateKeyPairSync('rsa', { modulusLength: 2048 }));
}

export function signJwt(claims: object): string {
  const signed = [{ alg: 'RS256', typ: 'JWT', kid: KEY_ID }, claims]
    .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
    .join('.');
  return `${signed}.${sign('sha256', Buffer.from(signed), keys().privateKey).toString('base64url')}`;
}

export function jwks(): object {
  return { keys: [{ ...keys().publicKey.export({ format: 'jwk' }), kid: KEY_ID, alg: 'RS256', use: 'sig' }] };
}

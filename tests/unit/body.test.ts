import { randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import { decodeBody } from '../../src/main/provider/body.ts';

function decode(json: string, chunkBytes: number) {
  const bytes = Buffer.from(json);
  const chunks = Array.from({ length: Math.ceil(bytes.length / chunkBytes) }, (_, index) =>
    bytes.subarray(index * chunkBytes, (index + 1) * chunkBytes),
  );
  return decodeBody(new Response(ReadableStream.from(chunks)), new AbortController().signal);
}

test('a body with images is read as JSON.parse reads it, wherever its chunks end', async () => {
  const image = randomBytes(4000).toString('base64');
  const json = `{"a":"${'猫'.repeat(330)}\\u00e9${image}\\n${image}","b":["🙂${image}",1,null],"c":"${image.repeat(9)}"}`;
  for (let chunkBytes = 995; chunkBytes < 1015; chunkBytes++) {
    for (const padding of ['', '    ', '        '])
      expect(await decode(padding + json, chunkBytes)).toEqual(JSON.parse(json));
  }
  expect(await decode(json, json.length * 3)).toEqual(JSON.parse(json));
  await expect(decode(json.slice(0, -2000), 1000)).rejects.toThrow(SyntaxError);
});

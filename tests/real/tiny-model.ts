const WIDTH = 32;
const EOS = 2;
const byteName = (b) => `<0x${b.toString(16).toUpperCase().padStart(2, '0')}>`;
const tokens = ['<unk>', '<s>', '</s>', ...Array.from({ length: 256 }, (_, b) => byteName(b))];
const reply = [...Buffer.from('Noted!')].map((b) => b + 3);

const embedding = new Float32Array(tokens.length * WIDTH);
const output = new Float32Array(tokens.length * WIDTH);
tokens.forEach((_, token) => (embedding[token * WIDTH + reply.indexOf(token) + 1] = 1));
[...reply, EOS].forEach((token, step) => (output[token * WIDTH + step] = 20));

type Tensor = [name: string, shape: number[], data: Float32Array];
const ones = (name: string): Tensor => [name, [WIDTH], new Float32Array(WIDTH).fill(1)];
const zeros = (name: string): Tensor => [`blk.0.${name}`, [WIDTH, WIDTH], new Float32Array(WIDTH * WIDTH)];
const tensors: Tensor[] = [
  ['token_embd', [WIDTH, tokens.length], embedding],
  ['output', [WIDTH, tokens.length], output],
  ...['output_norm', 'blk.0.attn_norm', 'blk.0.ffn_norm'].map(ones),
  ...['attn_q', 'attn_k', 'attn_v', 'attn_output', 'ffn_gate', 'ffn_up', 'ffn_down'].map(zeros),
];

const raw = (array) => Buffer.from(array.buffer);
const u32 = (n) => raw(Uint32Array.of(n));
const u64 = (n) => raw(BigUint64Array.of(BigInt(n)));
const f32 = (n) => raw(Float32Array.of(n));
const text = (s) => Buffer.concat([u64(Buffer.byteLength(s)), Buffer.from(s)]);
const list = (type, items) => Buffer.concat([u32(type), u64(items.length), ...items]);
const metadata = [
  ['general.architecture', 8, text('llama')],
  ['llama.context_length', 4, u32(131072)],
  ['llama.embedding_length', 4, u32(WIDTH)],
  ['llama.feed_forward_length', 4, u32(WIDTH)],
  ['llama.block_count', 4, u32(1)],
  ['llama.attention.head_count', 4, u32(1)],
  ['llama.attention.layer_norm_rms_epsilon', 6, f32(1e-5)],
  ['tokenizer.ggml.model', 8, text('llama')],
  ['tokenizer.ggml.tokens', 9, list(8, tokens.map(text))],
  [
    'tokenizer.ggml.scores',
    9,
    list(
      6,
      tokens.map(() => f32(0)),
    ),
  ],
  [
    'tokenizer.ggml.token_type',
    9,
    list(
      5,
      tokens.map((_, i) => u32([2, 3, 3][i] ?? 6)),
    ),
  ],
];

let offset = 0;
const header = Buffer.concat([
  Buffer.from('GGUF'),
  u32(3),
  u64(tensors.length),
  u64(metadata.length),
  ...metadata.flatMap(([key, type, value]) => [text(key), u32(type), value]),
  ...tensors.flatMap(([name, shape, data]) => {
    const info = [text(`${name}.weight`), u32(shape.length), ...shape.map(u64), u32(0), u64(offset)];
    offset += data.byteLength;
    return info;
  }),
]);
const padding = Buffer.alloc(-header.length & 31);

/**
 * A 100 KB GGUF model that answers "Noted!" to anything, at one token a byte, so that a real server can run with no
 * download. Its attention and feed-forward weights are zero, which leaves a table from each token to the next.
 */
export const TINY_MODEL = Buffer.concat([header, padding, ...tensors.map(([, , data]) => raw(data))]);

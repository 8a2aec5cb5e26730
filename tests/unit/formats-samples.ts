/** Builders for small exports in each app's shape. */
export const PNG = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg==';

export const says = (role: string, content, more = {}) => ({
  author: { role },
  content: typeof content === 'string' ? { content_type: 'text', parts: [content] } : content,
  ...more,
});

export const picture = (id: string, more = {}) => ({
  content_type: 'image_asset_pointer',
  asset_pointer: `sediment://${id}`,
  ...more,
});

/** One line of messages, with no `children`, as newer exports have. */
export const chatgpt = (messages, title = 'Tides') => ({
  id: title,
  title,
  create_time: 1_700_000_000,
  current_node: `n${messages.length - 1}`,
  mapping: Object.fromEntries(
    messages.map((message, index) => [`n${index}`, { message, parent: index ? `n${index - 1}` : null }]),
  ),
});

export const item = (payload) => ({ type: 'response_item', payload });
export const event = (payload) => ({ type: 'event_msg', payload });
export const message = (role: string, text: string, ...parts) => ({
  type: 'message',
  role,
  content: [{ type: role === 'assistant' ? 'output_text' : 'input_text', text }, ...parts],
});
export const turn = (question: string, answer: string) => [
  item(message('user', question)),
  event({ type: 'user_message', message: question }),
  item(message('assistant', answer)),
];
export const compacted = (summary: string, ...history) => ({
  type: 'compacted',
  payload: { message: summary, replacement_history: history },
});
export const rollout = (...records) =>
  [{ type: 'session_meta', payload: { id: 'thread' } }, ...records].map((record) =>
    JSON.stringify({ timestamp: '2026-03-01T10:00:00Z', ...record }),
  );

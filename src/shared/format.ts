/** "840", "9.2k", "241k", "1.05M". */
export function formatTokens(tokens: number): string {
  if (tokens < 1000) return String(Math.round(tokens));
  if (tokens < 10_000) return `${Number((tokens / 1000).toFixed(1))}k`;
  if (tokens < 999_500) return `${Math.round(tokens / 1000)}k`;
  return `${Number((tokens / 1_000_000).toFixed(2))}M`;
}

/** "0:07", "12:30". */
export function formatElapsed(ms: number): string {
  const seconds = Math.floor(ms / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}

/** "840 bytes", "12 kB", "1.4 MB". */
export function formatBytes(bytes: number): string {
  if (bytes < 1000) return formatCount(bytes, 'byte');
  if (bytes < 999_500) return `${Math.round(bytes / 1000)} kB`;
  return bytes < 999_950_000 ? `${Number((bytes / 1e6).toFixed(1))} MB` : `${Number((bytes / 1e9).toFixed(1))} GB`;
}

/** "1 message", "1,204 messages". */
export function formatCount(count: number, noun: string): string {
  return `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;
}

/** "$1.20", "<$0.01". */
export function formatCost(dollars: number): string {
  return dollars > 0 && dollars < 0.005 ? '<$0.01' : `$${dollars.toFixed(2)}`;
}

/** "message 3", "messages 1 to 1,204". */
export function formatMessageRange(first: number, last: number): string {
  const [from, to] = [first.toLocaleString('en-US'), last.toLocaleString('en-US')];
  return first >= last ? `message ${to}` : `messages ${from} to ${to}`;
}

/** For one request, where cents are too coarse: "$1.20", "$0.034", "$0.0021", "<$0.0001". */
export function formatFineCost(dollars: number): string {
  if (dollars === 0 || dollars >= 0.1) return formatCost(dollars);
  return dollars < 0.00005 ? '<$0.0001' : `$${dollars.toFixed(dollars < 0.01 ? 4 : 3)}`;
}

export function clip(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text;
}

/** Each at the address that it listens on by default. None needs a key. */
export const LOCAL_SERVERS = [
  { name: 'llama.cpp', baseUrl: 'http://127.0.0.1:8080/v1', howToStart: 'run “llama-server -m MODEL.gguf”' },
  { name: 'Ollama', baseUrl: 'http://127.0.0.1:11434/v1', howToStart: 'open the app or run “ollama serve”' },
  { name: 'LM Studio', baseUrl: 'http://127.0.0.1:1234/v1', howToStart: 'start the server in its Developer tab' },
] as const;

export function isLoopback(url: string): boolean {
  return URL.canParse(url) && /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(url).hostname);
}

/** What to do when nothing answers at an address on this computer. */
export function adviceFor(baseUrl: string): string {
  const server = LOCAL_SERVERS.find((known) => new URL(known.baseUrl).port === new URL(baseUrl).port);
  return server
    ? `If that is ${server.name}, ${server.howToStart}, then try again.`
    : 'Check that the server is running on this computer, then try again.';
}

import { useEffect, useRef, useState } from 'react';

/** Text and its CSS colour, which is empty for the plain one. */
export type Run = [text: string, color: string];

/** Whole lines, which can be laid out on their own. */
export interface Piece {
  lines: number;
  runs: Run[];
}

/** Asks for the runs of `code` from `offset`, which is at the start of a line. */
export interface HighlightRequest {
  code: string;
  language: string;
  offset: number;
}

/** Some lines of a code block, coloured. */
export interface Stretch {
  language: string;
  /** The code from its start to the end of these lines. */
  source: string;
  pieces: Piece[];
}

/** Code past this length stays plain. */
const MAX_HIGHLIGHT_LENGTH = 40_000;

let worker: Worker | undefined;
/** The worker answers in the order it was asked. */
const waiting: ((pieces: Piece[]) => void)[] = [];

/** The coloured start of the code. While it streams, each whole line is coloured once. */
export function useHighlight(code: string, language: string, isStreaming: boolean): Stretch[] {
  const [known, setKnown] = useState<Stretch[]>([]);
  const isAsking = useRef(false);
  const isCurrent = (stretch: Stretch): boolean => stretch.language === language && code.startsWith(stretch.source);
  const stretches = known.slice(0, known.findLastIndex(isCurrent) + 1);

  useEffect(() => {
    const isWhole = !isStreaming && code.length <= MAX_HIGHLIGHT_LENGTH;
    const source = isWhole ? code : code.slice(0, code.lastIndexOf('\n', MAX_HIGHLIGHT_LENGTH) + 1);
    if (!language || isAsking.current || source.length <= (stretches.at(-1)?.source.length ?? 0)) return;
    const kept = stretches.filter((stretch) => stretch.source.endsWith('\n'));
    isAsking.current = true;
    highlight({ code: source, language, offset: kept.at(-1)?.source.length ?? 0 }, (pieces) => {
      isAsking.current = false;
      setKnown([...kept, { language, source, pieces }]);
    });
  });
  return stretches;
}

function highlight(request: HighlightRequest, onPieces: (pieces: Piece[]) => void): void {
  if (!worker) {
    worker = new Worker(new URL('./highlight.worker.ts', import.meta.url), { type: 'module' });
    worker.addEventListener('message', ({ data }: MessageEvent<Piece[]>) => waiting.shift()?.(data));
  }
  waiting.push(onPieces);
  worker.postMessage(request);
}

import { type ReactNode, useLayoutEffect, useRef } from 'react';
import { report } from '../ui/notices.ts';

interface Props {
  tex: string;
  /** With its delimiters. It shows until the formula is typeset, and for good if it cannot be. */
  source: string;
  isDisplay: boolean;
}

let typesetter: typeof import('./typeset.ts') | undefined;
let loading: Promise<void> | undefined;

async function load(): Promise<void> {
  try {
    const loaded = await import('./typeset.ts');
    await loaded.loadFonts();
    typesetter = loaded;
  } finally {
    loading = undefined;
  }
}

export function Maths({ tex, source, isDisplay }: Props): ReactNode {
  const ref = useRef<HTMLSpanElement>(null);
  useLayoutEffect(() => {
    const formula = { element: ref.current!, tex, isDisplay };
    // Once loaded it is called at once, so that the source never flashes by.
    if (typesetter) typesetter.typeset(formula);
    else (loading ??= load()).then(() => typesetter?.typeset(formula), report);
  }, [tex, source, isDisplay]);
  return (
    // KaTeX takes over the element's content, so another formula gets another element.
    <span
      key={source}
      ref={ref}
      className={isDisplay ? 'maths maths-display' : 'maths'}
      tabIndex={isDisplay ? 0 : undefined}
      data-markdown={source}
      dir="ltr"
    >
      {source}
    </span>
  );
}

import type { MarkedToken } from 'marked';
import { memo, type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import { renderBlock } from './elements.tsx';
import { NOTHING_PARSED, parse } from './parse.ts';
import './markdown.css';

/** Blocks come in sections, so that a streamed word costs React and the layout one section and not the whole reply. */
const SECTION_BLOCKS = 16;
/** Sections past this many are built only as they near the screen. */
const EAGER_SECTIONS = 12;

interface Props {
  text: string;
  isStreaming: boolean;
}

interface SectionProps {
  blocks: MarkedToken[];
  isStreaming: boolean;
  isEager: boolean;
}

export const Markdown = memo(function Markdown({ text, isStreaming }: Props): ReactNode {
  // Only a cache: the blocks are the same whatever it holds.
  const parsed = useRef(NOTHING_PARSED);
  const { blocks } = useMemo(() => (parsed.current = parse(text, isStreaming, parsed.current)), [text, isStreaming]);
  const count = Math.ceil(blocks.length / SECTION_BLOCKS);
  return (
    <div className="markdown">
      {Array.from({ length: count }, (_, index) => (
        <Section
          key={index}
          blocks={blocks.slice(index * SECTION_BLOCKS, (index + 1) * SECTION_BLOCKS)}
          isStreaming={isStreaming && index === count - 1}
          isEager={index < EAGER_SECTIONS || index >= count - 2}
        />
      ))}
    </div>
  );
});

const Section = memo(
  function Section({ blocks, isStreaming, isEager }: SectionProps): ReactNode {
    const [isBuilt, setIsBuilt] = useState(isEager);
    if (!isBuilt) return <UnbuiltSection blocks={blocks} onNear={() => setIsBuilt(true)} />;
    return (
      <div>
        {blocks.map((block, index) => (
          <Block key={index} token={block} isStreaming={isStreaming && index === blocks.length - 1} />
        ))}
      </div>
    );
  },
  (old, next) =>
    old.isStreaming === next.isStreaming &&
    old.blocks.length === next.blocks.length &&
    old.blocks.every((block, index) => block === next.blocks[index]),
);

/** It holds its source, so that the text can be found and selected before it is built. */
function UnbuiltSection({ blocks, onNear }: { blocks: MarkedToken[]; onNear: () => void }): ReactNode {
  const ref = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const element = ref.current!;
    const listener = (event: Event): void => {
      if (!(event as ContentVisibilityAutoStateChangeEvent).skipped) onNear();
    };
    element.addEventListener('contentvisibilityautostatechange', listener);
    return () => element.removeEventListener('contentvisibilityautostatechange', listener);
  }, [onNear]);
  return (
    <div ref={ref} className="markdown-unbuilt">
      {blocks.map(({ raw }) => raw).join('\n\n')}
    </div>
  );
}

const Block = memo(function Block({ token, isStreaming }: { token: MarkedToken; isStreaming: boolean }): ReactNode {
  return renderBlock(token, isStreaming);
});

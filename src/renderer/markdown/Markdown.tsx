import type { Links, MarkedToken } from 'marked';
import { type CSSProperties, type ReactNode, memo, useEffect, useMemo, useReducer, useRef, useState } from 'react';
import { renderBlock } from './elements.tsx';
import { NOTHING_PARSED, NO_LINKS, parse } from './parse.ts';
import './markdown.css';

/** Blocks come in sections, so that a streamed word costs React and the layout one section and not the whole reply. */
const SECTION_BLOCKS = 16;
/** Sections past this many are built only as they near the screen. */
const EAGER_SECTIONS = 12;
/** In a text longer than this, the sections that come whole are laid out only as they near the screen. */
const LONG_TEXT_LENGTH = 8000;
/** A rough guess at their height until then. */
const CHARACTERS_PER_LINE = 50;
/** While a huge text is being read, this much of its end stands in for the rest. */
const GLIMPSE_LENGTH = 4000;

interface Props {
  text: string;
  isStreaming: boolean;
}

interface SectionProps {
  blocks: MarkedToken[];
  links: Links;
  isStreaming: boolean;
  isEager: boolean;
  isDistant: boolean;
}

export const Markdown = memo(function Markdown({ text, isStreaming }: Props): ReactNode {
  // Only a cache: the blocks are the same whatever it holds.
  const parsed = useRef(NOTHING_PARSED);
  const [round, readOn] = useReducer((count: number) => count + 1, 0);
  const { blocks, links, rest } = useMemo(
    () => (parsed.current = parse(text, isStreaming, parsed.current)),
    // oxlint-disable-next-line react-hooks/exhaustive-deps -- Each round reads another slice of the same text.
    [text, isStreaming, round],
  );
  useEffect(() => {
    const timer = rest ? setTimeout(readOn) : undefined;
    return () => clearTimeout(timer);
  }, [rest]);
  const count = Math.ceil(blocks.length / SECTION_BLOCKS);
  return (
    <div className="markdown">
      {Array.from({ length: count }, (_, index) => (
        <Section
          key={index}
          blocks={blocks.slice(index * SECTION_BLOCKS, (index + 1) * SECTION_BLOCKS)}
          links={links}
          isStreaming={isStreaming && index === count - 1}
          isEager={index < EAGER_SECTIONS || (!rest && index >= count - 2)}
          isDistant={text.length > LONG_TEXT_LENGTH && index < count - 1}
        />
      ))}
      {rest && <div className="markdown-source">{rest.slice(-GLIMPSE_LENGTH)}</div>}
    </div>
  );
});

const Section = memo(
  function Section({ blocks, links, isStreaming, isEager, isDistant }: SectionProps): ReactNode {
    const [isBuilt, setIsBuilt] = useState(isEager);
    const [style] = useState(() => (isEager && isDistant ? skippedUntilNear(blocks) : undefined));
    if (!isBuilt) return <UnbuiltSection blocks={blocks} onNear={() => setIsBuilt(true)} />;
    return (
      <div style={style}>
        {blocks.map((block, index) => (
          <Block
            key={index}
            token={block}
            links={block.raw.includes(']') ? links : NO_LINKS}
            isStreaming={isStreaming && index === blocks.length - 1}
          />
        ))}
      </div>
    );
  },
  (old, next) =>
    old.isStreaming === next.isStreaming &&
    old.links === next.links &&
    old.blocks.length === next.blocks.length &&
    old.blocks.every((block, index) => block === next.blocks[index]),
);

function skippedUntilNear(blocks: MarkedToken[]): CSSProperties {
  const lines = blocks.reduce((sum, { raw }) => sum + 1 + raw.length / CHARACTERS_PER_LINE, 0);
  return {
    contentVisibility: 'auto',
    containIntrinsicHeight: `auto ${Math.round(lines)}lh`,
    overflowClipMargin: '8px',
  };
}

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

const Block = memo(function Block({
  token,
  links,
  isStreaming,
}: {
  token: MarkedToken;
  links: Links;
  isStreaming: boolean;
}): ReactNode {
  return renderBlock(token, links, isStreaming);
});

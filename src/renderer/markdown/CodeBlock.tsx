import { memo, type ReactNode } from 'react';
import { CopyButton } from './CopyButton.tsx';
import { type Stretch, useHighlight } from './highlight.ts';
import { PlainText } from './PlainText.tsx';

interface Props {
  code: string;
  language: string;
  isStreaming: boolean;
}

export function CodeBlock({ code, language, isStreaming }: Props): ReactNode {
  const stretches = useHighlight(code, language.toLowerCase(), isStreaming);
  return (
    <div className="code-block">
      <div className="code-block-head">
        <span>{language || 'text'}</span>
        <CopyButton text={code} label="Copy code" />
      </div>
      <pre tabIndex={0}>
        <code>
          {stretches.map((stretch, index) => (
            <Coloured key={index} stretch={stretch} />
          ))}
          <PlainText text={code.slice(stretches.at(-1)?.source.length)} />
        </code>
      </pre>
    </div>
  );
}

const Coloured = memo(function Coloured({ stretch }: { stretch: Stretch }): ReactNode {
  return stretch.runs.map(([text, color], index) =>
    color ? (
      <span key={index} style={{ color }}>
        {text}
      </span>
    ) : (
      text
    ),
  );
});

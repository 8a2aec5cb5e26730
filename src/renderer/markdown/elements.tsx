import { decodeHTMLStrict } from 'entities/decode';
import type { Links, MarkedToken, Token, Tokens } from 'marked';
import { Fragment, type ReactNode, createElement } from 'react';
import { citedEntry } from '../../shared/recall.ts';
import { CodeBlock } from './CodeBlock.tsx';
import { CopyButton } from './CopyButton.tsx';
import { EntryLink } from './EntryLink.tsx';
import { Maths } from './Maths.tsx';
import { childrenOf } from './parse.ts';
import { PlainText } from './PlainText.tsx';
import { RemoteImage } from './RemoteImage.tsx';
import type { MathsToken } from './tex.ts';

/** Past these, a block is shown as it was written: its elements would stall the page. */
const MAX_NESTING = 24;
const MAX_BLOCK_LENGTH = 60_000;

const CITATION = /^\[(\d+)\]$/;
const LINK_PROTOCOLS = ['http:', 'https:', 'mailto:'];

/** Model text only ever becomes text nodes. `isStreaming` says that more may be added to this block. */
export function renderBlock(token: MarkedToken, links: Links, isStreaming: boolean): ReactNode {
  if (token.type !== 'code' && token.raw.length > MAX_BLOCK_LENGTH) return asWritten(token.raw);
  return render(token, links, 0, isStreaming);
}

function render(token: MarkedToken | MathsToken, links: Links, nesting: number, isStreaming: boolean): ReactNode {
  if (nesting > MAX_NESTING) return token.raw;
  const inside = (children: Token[]): ReactNode => {
    const tokens = childrenOf(children, links);
    const nodes = (tokens as MarkedToken[]).map((child, index) =>
      render(child, links, nesting + 1, isStreaming && index === tokens.length - 1),
    );
    return nodes.length === 1 ? nodes[0] : createElement(Fragment, null, ...nodes);
  };

  switch (token.type) {
    case 'paragraph':
      return <p dir="auto">{inside(token.tokens)}</p>;
    case 'heading':
      return createElement(`h${token.depth}`, { dir: 'auto' }, inside(token.tokens));
    case 'blockquote':
    case 'strong':
    case 'em':
    case 'del':
      return createElement(token.type, null, inside(token.tokens));
    case 'list':
      return token.ordered ? (
        <ol start={Number(token.start)}>{inside(token.items)}</ol>
      ) : (
        <ul>{inside(token.items)}</ul>
      );
    case 'list_item':
      return <li className={token.task ? 'markdown-task' : undefined}>{inside(token.tokens)}</li>;
    case 'checkbox':
      return <input type="checkbox" checked={token.checked} disabled aria-label={token.checked ? 'Done' : 'To do'} />;
    case 'table':
      return renderTable(token, inside);
    case 'code':
      return <CodeBlock code={token.text} language={token.lang?.split(/\s/)[0] ?? ''} isStreaming={isStreaming} />;
    case 'codespan':
      return <code>{token.text}</code>;
    case 'link':
      // Entities mean nothing in a bare address.
      if (!token.raw.startsWith('[')) return renderLink(token.href, null, token.text);
      return renderLink(decodeHTMLStrict(token.href), token.title, inside(token.tokens));
    case 'image':
      return renderImage(decodeHTMLStrict(token.href), decodeHTMLStrict(token.text));
    case 'maths':
      return <Maths tex={token.tex} source={token.raw.trim()} isDisplay={token.isDisplay} />;
    case 'html':
      return token.block ? asWritten(token.raw.trimEnd()) : token.raw;
    case 'text':
      // `text` has its numeric entities decoded already, so decoding it would read "&#38;lt;" twice.
      return token.tokens ? inside(token.tokens) : decodeHTMLStrict(token.raw);
    case 'escape':
      return token.text;
    case 'br':
    case 'hr':
      return createElement(token.type);
    case 'space':
    case 'def':
      return null;
  }
}

function asWritten(text: string): ReactNode {
  return (
    <div className="markdown-source">
      <PlainText text={text} />
    </div>
  );
}

function renderLink(href: string, title: string | null | undefined, label: ReactNode): ReactNode {
  const entry = citedEntry(href);
  if (entry !== undefined) return <EntryLink entry={entry}>{label}</EntryLink>;
  const url = URL.parse(href);
  if (!url || !LINK_PROTOCOLS.includes(url.protocol)) return label;
  // The desktop app has no status bar, so the tooltip always says where a link leads.
  const tooltip = title ? `${decodeHTMLStrict(title)}\n${url.href}` : url.href;
  const number = typeof label === 'string' ? CITATION.exec(label)?.[1] : undefined;
  const citation = number ? { className: 'citation', 'aria-label': `Source ${number}` } : undefined;
  return (
    <a {...citation} href={url.href} title={tooltip} target="_blank" rel="noreferrer">
      {number ?? label}
    </a>
  );
}

function renderImage(href: string, alt: string): ReactNode {
  const url = URL.parse(href);
  if (url?.protocol !== 'https:' && url?.protocol !== 'http:') return alt ? `Image: ${alt}` : 'Image';
  return <RemoteImage key={url.href} url={url.href} host={url.host} alt={alt} />;
}

function renderTable({ raw, header, rows }: Tokens.Table, inside: (tokens: Token[]) => ReactNode): ReactNode {
  const renderRow = (cells: Tokens.TableCell[], row: number): ReactNode => (
    <tr key={row}>
      {cells.map((cell, key) =>
        createElement(cell.header ? 'th' : 'td', { key, 'data-align': cell.align }, inside(cell.tokens)),
      )}
    </tr>
  );
  return (
    <div className="markdown-table">
      <div tabIndex={0}>
        <table>
          <thead>{renderRow(header, 0)}</thead>
          <tbody>{rows.map(renderRow)}</tbody>
        </table>
      </div>
      <CopyButton text={raw.trim()} label="Copy table" />
    </div>
  );
}

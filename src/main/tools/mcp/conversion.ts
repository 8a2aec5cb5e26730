/** MCP's tools and results, in the form that the model is given. */
import { hash } from 'node:crypto';
import type { CallToolResult, ContentBlock, Tool } from '@modelcontextprotocol/client';
import { NAME_SEPARATOR } from '../../../shared/tools.ts';
import type { ToolSpec } from '../../provider/request.ts';

const MAX_NAME_LENGTH = 64;
/** With no separator in a server's name, no two servers can make the same name. */
const PLAIN_SERVER = /^[a-z\d-]+(_[a-z\d-]+)*$/i;

export function digest(...parts: unknown[]): string {
  return hash('sha256', JSON.stringify(parts));
}

/** Depends on nothing but the two names, so that other servers can come and go. */
export function wireName(server: string, tool: string): string {
  const name = server + NAME_SEPARATOR + tool;
  if (PLAIN_SERVER.test(server) && /^[\w-]+$/.test(tool) && name.length <= MAX_NAME_LENGTH) return name;
  const safe = (text: string, length: number): string => text.replace(/[^a-z\d-]+/gi, '_').slice(0, length);
  return `${safe(server, 20)}${NAME_SEPARATOR}${safe(tool, 33)}_${digest(server, tool).slice(0, 8)}`;
}

/** Under their own names, once each, in an order that does not depend on the server's. */
export function toSpecs(tools: readonly Tool[]): ToolSpec[] {
  // Pleat does not speak MCP's tasks.
  const callable = tools.filter(({ execution }) => execution?.taskSupport !== 'required');
  return [...new Map(callable.map((tool) => [tool.name, tool])).values()]
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .map(({ name, description = '', inputSchema }) => ({
      name,
      description,
      // OpenAI refuses an object's schema that has no `properties`.
      parameters: { properties: {}, ...inputSchema, $schema: undefined },
    }));
}

export function resultText({ content, structuredContent }: CallToolResult): string {
  const parts = content.map(blockText);
  if (structuredContent !== undefined && !content.some(({ type }) => type === 'text'))
    parts.push(JSON.stringify(structuredContent));
  return parts.join('\n\n') || 'The tool returned nothing.';
}

function blockText(block: ContentBlock): string {
  switch (block.type) {
    case 'text':
      return block.text;
    case 'image':
    case 'audio':
      return leftOut(block.mimeType, block.data);
    case 'resource_link':
      return `[Link to the resource ${block.name}: ${block.uri}] ${block.description ?? ''}`.trimEnd();
    case 'resource': {
      const { resource } = block;
      const body = 'text' in resource ? resource.text : leftOut(resource.mimeType ?? 'binary data', resource.blob);
      return `[Resource ${resource.uri}]\n${body}`;
    }
  }
}

function leftOut(mime: string, base64: string): string {
  return `[${Buffer.byteLength(base64, 'base64')} bytes of ${mime}, left out: only text is passed on]`;
}

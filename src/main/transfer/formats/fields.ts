/** No export has a published schema, and any field may be missing or null. These read one whatever it holds. */
import { hash } from 'node:crypto';

export type Fields = Readonly<Record<string, unknown>>;

const NO_FIELDS: Fields = {};
const NO_ITEMS: readonly unknown[] = [];

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function fields(value: unknown): Fields {
  return isFields(value) ? value : NO_FIELDS;
}

export function list(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : NO_ITEMS;
}

export function string(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

/** Milliseconds, from an ISO date or from Unix time in seconds or milliseconds. */
export function time(value: unknown): number | undefined {
  const unix = typeof value === 'number' ? value : Number(string(value));
  const ms = Number.isNaN(unix) ? Date.parse(string(value)) : Math.round(unix < 1e11 ? unix * 1000 : unix);
  return ms > 0 && ms < 1e14 ? ms : undefined;
}

/** The object or array that a text holds as JSON. */
export function parseStructure(text: string): unknown {
  if (!/^\s*[[{]/.test(text)) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Stands in for a missing id. It must be made from what stays the same as an export grows. */
export function derivedId(value: unknown): string {
  return hash('sha256', JSON.stringify(value)).slice(0, 32);
}

/** Text in runs. Every second one, from the second, is a match. */
export type Snippet = string[];

/** A conversation whose title matches. */
export interface TitleHit {
  conversation: string;
  entry: null;
  snippet: Snippet;
  createdAt: number;
}

export interface MessageHit {
  conversation: string;
  entry: number;
  title: string;
  kind: 'user' | 'assistant' | 'foreign';
  snippet: Snippet;
  createdAt: number;
  depth: number;
  isOnBranch: boolean;
}

export type Hit = TitleHit | (MessageHit & { isCompacted: boolean });

export interface SearchResults<T = Hit> {
  /** Best first. */
  hits: T[];
  hasMore: boolean;
}

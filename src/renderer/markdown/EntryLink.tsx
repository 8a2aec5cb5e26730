import { type MouseEvent, type ReactNode, createContext, use } from 'react';

/** Jumps to a message of the conversation, and highlights the query's words there. Outside one, there is no link. */
export const JumpToEntry = createContext<((entry: number, query?: string) => void) | null>(null);

export function EntryLink({
  entry,
  query,
  children,
}: {
  entry: number;
  query?: string;
  children: ReactNode;
}): ReactNode {
  const jump = use(JumpToEntry);
  if (!jump) return children;
  const follow = (event: MouseEvent): void => {
    event.preventDefault();
    if (event.button === 0) jump(entry, query);
  };
  return (
    <a href={`#entry-${entry}`} title="Show the original" onClick={follow} onAuxClick={follow}>
      {children}
    </a>
  );
}

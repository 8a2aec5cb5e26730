import type { ReactNode } from 'react';

export function Logo({ size }: { size: number }): ReactNode {
  return (
    <svg width={size} height={size} viewBox="126 126 260 260" fill="var(--accent)" aria-hidden>
      <path d="M126 148l78 34v182l-78-34zM256 148l52 34v182l-52-34zM346 148l40 34v182l-40-34z" />
      <path d="M204 182l52-34v182l-52 34zM308 182l38-34v182l-38 34z" opacity="0.45" />
    </svg>
  );
}

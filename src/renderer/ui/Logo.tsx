import type { ReactNode } from 'react';

export function Logo({ size }: { size: number }): ReactNode {
  return (
    <svg width={size} height={size} viewBox="0 0 32 32" fill="var(--accent)" aria-hidden>
      <path d="M2 8l7-4v20l-7 4zM16 8l7-4v20l-7 4z" />
      <path d="M9 4l7 4v20l-7-4zM23 4l7 4v20l-7-4z" opacity="0.45" />
    </svg>
  );
}

import { type ReactNode, useEffect, useState } from 'react';

/** A shorter wait passes unnoticed, and a placeholder would only flash. */
const SLOW_MS = 400;

export function Skeleton(): ReactNode {
  const [isSlow, setSlow] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setSlow(true), SLOW_MS);
    return () => clearTimeout(timer);
  }, []);
  return (
    isSlow && (
      <div className="skeleton" role="img" aria-label="Loading">
        {Array.from({ length: 8 }, (_, index) => (
          <i key={index} />
        ))}
      </div>
    )
  );
}

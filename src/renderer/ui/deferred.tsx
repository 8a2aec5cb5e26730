import { type ComponentType, type ReactNode, useEffect, useState } from 'react';
import { create } from 'zustand';

/** How often code has failed to load. A browser remembers the failure, so only a reload mends it. */
export const useLoadFailures = create(() => 0);

/** Loads a component's code when it is first shown. React's own `lazy` would hold it back for 300 ms more. */
export function deferred<Props extends object>(load: () => Promise<ComponentType<Props>>): ComponentType<Props> {
  let cached: ComponentType<Props> | undefined;
  return function Deferred(props: Props): ReactNode {
    const [Loaded, setLoaded] = useState(() => cached);
    useEffect(() => {
      load().then((component) => setLoaded(() => (cached = component)), countFailure);
    }, []);
    return Loaded && <Loaded {...props} />;
  };
}

function countFailure(error: unknown): void {
  console.warn(error);
  useLoadFailures.setState((count) => count + 1, true);
}

import { type ComponentType, type ReactNode, useEffect, useState } from 'react';
import { report } from './notices.ts';

/** Loads a component's code when it is first shown. React's own `lazy` would hold it back for 300 ms more. */
export function deferred<Props extends object>(load: () => Promise<ComponentType<Props>>): ComponentType<Props> {
  let cached: ComponentType<Props> | undefined;
  return function Deferred(props: Props): ReactNode {
    const [Loaded, setLoaded] = useState(() => cached);
    useEffect(() => {
      load().then((component) => setLoaded(() => (cached = component)), report);
    }, []);
    return Loaded && <Loaded {...props} />;
  };
}

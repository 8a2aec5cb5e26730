import { useEffect, useState } from 'react';
import type { Model } from '../../shared/models.ts';
import { engine, onEngineEvent } from '../engine.ts';

/** The models of that account, or of the default one, then those of `also`. Without them, a model is still known by its id. */
export function useCatalogue(account: string | null, also: string[] = []): Model[] {
  const [models, setModels] = useState<Model[]>([]);
  const alsoJson = JSON.stringify(also);
  useEffect(() => {
    let isWanted = true;
    const load = (): void =>
      void engine.models
        .list({ account, also: JSON.parse(alsoJson) as string[] })
        .then((latest) => isWanted && setModels(latest), console.warn);
    load();
    const unsubscribe = onEngineEvent(({ type }) => OUTDATING.has(type) && load());
    return () => {
      isWanted = false;
      unsubscribe();
    };
  }, [account, alsoJson]);
  return models;
}

const OUTDATING = new Set(['reset', 'settings', 'accounts']);

import { useEffect, useState } from 'react';
import type { Model } from '../../shared/models.ts';
import { engine, keepLoaded } from '../engine.ts';

const OUTDATING = new Set(['reset', 'settings', 'accounts']);

/** The models of that account, or of the default one, then those of `also`. Without them, a model is still known by its id. */
export function useCatalogue(account: string | null, also: string[] = []): Model[] {
  const [models, setModels] = useState<Model[]>([]);
  const alsoJson = JSON.stringify(also);
  useEffect(() => {
    const load = (): Promise<Model[]> => engine.models.list({ account, also: JSON.parse(alsoJson) as string[] });
    return keepLoaded(load, ({ type }) => OUTDATING.has(type), setModels);
  }, [account, alsoJson]);
  return models;
}

import { useEffect, useState } from 'react';
import type { Effort, Model } from '../../shared/models.ts';
import { engine, reloadOn } from '../engine.ts';

export const EFFORT_LABELS: Record<Effort, string> = {
  none: 'None',
  low: 'Low',
  medium: 'Medium',
  high: 'High',
  xhigh: 'Highest',
};

/** The models of that account, or of the default one. Without them, a model is still known by its id. */
export function useCatalogue(account: string | null): Model[] {
  const [models, setModels] = useState<Model[]>([]);
  useEffect(
    () => reloadOn('accounts', () => void engine.accounts.models({ account }).then(setModels, console.warn)),
    [account],
  );
  return models;
}

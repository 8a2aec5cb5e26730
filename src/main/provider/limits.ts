import type { PlanLimit } from '../../shared/models.ts';

export const limitsKey = (account: string): string => `limits:${account}`;

/** The Codex backend sends these with replies and with refusals. */
export function readLimits(headers: Headers): PlanLimit[] {
  return ['primary', 'secondary'].flatMap((name) => {
    const read = (field: string): number => Number(headers.get(`x-codex-${name}-${field}`) || NaN);
    const used = read('used-percent');
    if (!(used >= 0)) return [];
    return {
      usedPercent: Math.min(used, 100),
      windowMinutes: read('window-minutes') || null,
      resetsAt: new Date(read('reset-at') * 1000).getTime() || null,
    };
  });
}

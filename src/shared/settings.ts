import { z } from 'zod';
import { THEMES, ZOOM_RANGE } from './appearance.ts';
import { STRATEGIES } from './compaction.ts';
import type { Problem } from './errors.ts';
import { EFFORTS, SERVICE_TIERS, VERBOSITIES } from './models.ts';

const compactionSchema = z.looseObject({
  strategy: z.enum(['auto', ...STRATEGIES]).optional(),
  model: z.string().trim().min(1).optional(),
  useChatGPT: z.boolean().optional(),
  auto: z.boolean().optional(),
  ahead: z.boolean().optional(),
});

const dollars = z.number().min(0, 'A price cannot be below zero.').optional();
const overrideSchema = z.looseObject({
  window: z.int('A window is a whole number of tokens.').min(1000, 'A window is 1,000 tokens or more.').optional(),
  price: z.object({ input: dollars, cached: dollars, output: dollars }).optional(),
});

/** `settings.json`. Every key is optional, and unknown keys are kept. */
export const settingsSchema = z.looseObject({
  model: z.string().trim().min(1).optional(),
  instructions: z.string().optional(),
  contextWindow: z.int().min(1000).optional(),
  models: z.record(z.string(), overrideSchema).optional(),
  effort: z.enum(EFFORTS).optional(),
  verbosity: z.enum(VERBOSITIES).optional(),
  serviceTier: z.enum(['auto', ...SERVICE_TIERS]).optional(),
  temperature: z.number().min(0).max(2).optional(),
  notifications: z.boolean().optional(),
  theme: z.enum(THEMES).optional(),
  /** In percent. */
  zoom: z.int().min(ZOOM_RANGE.least).max(ZOOM_RANGE.most).optional(),
  sendKey: z.enum(['enter', 'ctrl-enter']).optional(),
  spellCheck: z.boolean().optional(),
  downloadDictionaries: z.boolean().optional(),
  compaction: compactionSchema.optional(),
});

export type Settings = z.infer<typeof settingsSchema>;

export interface SettingsState {
  settings: Settings;
  path: string;
  /** Set while the file is malformed. Pleat then never writes to it. */
  problem: Problem | null;
}

/** The inputs that several calls share. */
import { z } from 'zod';
import { CHOICES, type Choice } from '../errors.ts';
import { MAX_TEXT_LENGTH } from '../limits.ts';
import { EFFORTS, SERVICE_TIERS, VERBOSITIES } from '../models.ts';

export const text = z.string().max(MAX_TEXT_LENGTH, 'That text is over four million characters. Send it in parts.');
export const choice = z.enum(Object.keys(CHOICES) as [Choice, ...Choice[]]);
export const conversation = z.object({ conversation: z.string() });
export const options = z
  .object({
    account: z.string().nullable(),
    model: z.string().trim().min(1).nullable(),
    effort: z.enum(EFFORTS).nullable(),
    verbosity: z.enum(VERBOSITIES).nullable(),
    serviceTier: z.enum(SERVICE_TIERS).nullable(),
    instructions: text.nullable(),
    searchesWeb: z.boolean(),
    project: z.string().nullable(),
  })
  .partial();

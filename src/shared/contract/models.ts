import { oc, type } from '@orpc/contract';
import { z } from 'zod';
import type { Model, PlanLimit, Quote, Spend } from '../models.ts';
import { conversation } from './fields.ts';

/** Null is the default account. */
const account = z.object({ account: z.string().nullable() });

export const models = {
  /** The account's models, then those of `also` that it does not list. */
  list: oc.input(account.extend({ also: z.array(z.string()).optional() })).output(type<Model[]>()),
  /** Asks the server for its list again. If that has changed, an `accounts` event follows. */
  refresh: oc.input(account),
  forgetOverflow: oc.input(account.extend({ model: z.string() })),
  /** Those that have not reset since the server reported them. */
  limits: oc.input(account).output(type<PlanLimit[]>()),
  /** The next turn on each model of the conversation's account. */
  quotes: oc.input(conversation).output(type<Quote[]>()),
  /** Every request made for the conversation, on every branch. */
  spend: oc.input(conversation).output(type<Spend | null>()),
};

import { eventIterator, oc, type } from '@orpc/contract';
import { z } from 'zod';
import { type Account, type AccountList, SIGN_IN_METHODS, type SignInStep } from '../accounts.ts';

const account = z.object({ account: z.string() });

export const accounts = {
  list: oc.output(type<AccountList>()),
  /** Checks the key against the endpoint, then stores it. With `account`, it replaces that account's key. */
  addKey: oc
    .input(
      z.object({
        key: z.string().max(4096),
        baseUrl: z.string().max(2048).optional(),
        account: z.string().optional(),
      }),
    )
    .output(type<Account>()),
  /** Abort the call to give up. */
  signIn: oc
    .input(z.object({ method: z.enum(SIGN_IN_METHODS), account: z.string().optional() }))
    .output(eventIterator(type<SignInStep>())),
  setDefault: oc.input(account),
  remove: oc.input(account),
};

import { create } from 'zustand';
import type { AccountKind, AccountList } from '../../shared/accounts.ts';
import { engine, reloadOn } from '../engine.ts';
import { report } from '../ui/notices.ts';

export const KIND_LABELS: Record<AccountKind, string> = {
  'api-key': 'API key',
  codex: 'Codex login',
  chatgpt: 'ChatGPT',
};

export const useAccounts = create<AccountList | null>(() => null);

export function followAccounts(): void {
  reloadOn('accounts', () => void engine.accounts.list().then((list) => useAccounts.setState(list, true), report));
}

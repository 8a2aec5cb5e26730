import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import type { BrowserContext, ElectronApplication, Page } from '@playwright/test';
import type { CommandId } from '../../../src/shared/commands.ts';

export const ROOT = join(import.meta.dirname, '../../..');
export const LAUNCHER = join(ROOT, 'build/pleat.js');

export interface Launch {
  env: Record<string, string>;
  /** Must be called before the first page is used. */
  watch(context: BrowserContext): void;
  onOpenUrl(url: string): void;
  onOutput(text: string): void;
}

/** What differs between the web host and the desktop app. */
export interface RunningHost {
  page: Page;
  app?: ElectronApplication;
  process: ChildProcess;
  command(id: CommandId, page: Page): Promise<void>;
  newWindow(): Promise<Page>;
  setViewport(page: Page, width: number, height: number): Promise<void>;
  quit(): Promise<void>;
  kill(): Promise<void>;
}

export async function end(child: ChildProcess, signal: NodeJS.Signals) {
  if (child.exitCode !== null || child.signalCode !== null) return;
  child.kill(signal);
  await once(child, 'exit');
}

import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type BrowserContext, type Page, type TestInfo, expect } from '@playwright/test';
import { isolatedEnvironment } from '../../../build/isolation.ts';
import type { CommandId } from '../../../src/shared/commands.ts';
import type { Settings } from '../../../src/shared/settings.ts';
import { LAUNCHER, type Launch, type RunningHost } from './host.ts';

export interface StartOptions {
  /** `environment` (the default) signs in to the simulator through OPENAI_API_KEY; `none` leads to the first-run screen. */
  account?: 'environment' | 'none';
  /** Written to `settings.json`. A string is written as it is. */
  settings?: Settings | string;
  env?: Record<string, string>;
  seed?: (dataFolder: string) => unknown;
}

interface Endpoints {
  apiUrl: string;
  apiKey: string;
  codexUrl: string;
  issuerUrl: string;
}

/** The built app on a scratch data folder, driven the same way on either host. */
export class Pleat {
  readonly host: 'web' | 'electron';
  readonly dataFolder = mkdtempSync(join(tmpdir(), 'pleat-test-'));
  /** Addresses that were handed to the user's browser. None is really opened. */
  readonly openedUrls: string[] = [];
  /** Fails the test unless it is empty at the end. */
  readonly pageErrors: string[] = [];
  /** The host's standard error. */
  output = '';
  #sim: Endpoints;
  #launch: (launch: Launch) => Promise<RunningHost>;
  #running: RunningHost | undefined;
  #options: StartOptions = {};
  #urlsTaken = 0;

  constructor(host: 'web' | 'electron', sim: Endpoints, launch: (launch: Launch) => Promise<RunningHost>) {
    this.host = host;
    this.#sim = sim;
    this.#launch = launch;
  }

  get page() {
    return this.#running!.page;
  }

  /** Electron only. */
  get app() {
    return this.#running!.app!;
  }

  get process() {
    return this.#running!.process;
  }

  get env(): Record<string, string> {
    const { apiUrl, apiKey, codexUrl, issuerUrl } = this.#sim;
    return {
      ...isolatedEnvironment(this.dataFolder),
      PLEAT_API_URL: apiUrl,
      PLEAT_CODEX_URL: codexUrl,
      PLEAT_AUTH_URL: issuerUrl,
      ...(this.#options.account !== 'none' && { OPENAI_API_KEY: apiKey, OPENAI_BASE_URL: apiUrl }),
      ...this.#options.env,
    };
  }

  async start({ settings, seed, ...options }: StartOptions = {}): Promise<Page> {
    this.#options = options;
    if (settings !== undefined) {
      const text = typeof settings === 'string' ? settings : JSON.stringify(settings);
      writeFileSync(join(this.dataFolder, 'settings.json'), text);
    }
    await seed?.(this.dataFolder);
    this.#running = await this.#launch({
      env: this.env,
      watch: (context) => this.#watch(context),
      onOpenUrl: (url) => this.openedUrls.push(url),
      onOutput: (text) => (this.output += text),
    });
    return this.page;
  }

  /** Quits if need be and starts again, with the same account and variables unless others are given. */
  async restart(options: StartOptions = {}): Promise<Page> {
    await this.quit();
    return this.start({ ...this.#options, ...options });
  }

  async quit() {
    await this.#running?.quit();
    this.#running = undefined;
  }

  async kill() {
    await this.#running?.kill();
    this.#running = undefined;
  }

  /** The native menu item in Electron. On the web host: the shortcut, else the slash command, else the button. */
  command(id: CommandId, page = this.page) {
    return this.#running!.command(id, page);
  }

  newWindow() {
    return this.#running!.newWindow();
  }

  /** The first opened address that no earlier call has returned. */
  async nextOpenedUrl() {
    await expect.poll(() => this.openedUrls.length, 'an address is opened').toBeGreaterThan(this.#urlsTaken);
    return this.openedUrls[this.#urlsTaken++]!;
  }

  cli(...args: string[]) {
    return new Promise<{ code: number | null; stdout: string; stderr: string }>((resolve) => {
      const options = { env: this.env, maxBuffer: Infinity };
      const child = execFile(process.execPath, [LAUNCHER, ...args], options, (_error, stdout, stderr) =>
        resolve({ code: child.exitCode, stdout, stderr }),
      );
    });
  }

  setViewport(width: number, height: number) {
    return this.#running!.setViewport(this.page, width, height);
  }

  setTheme(colorScheme: 'light' | 'dark') {
    return this.page.emulateMedia({ colorScheme });
  }

  async attachEvidence(testInfo: TestInfo) {
    if (this.output) await testInfo.attach('host output', { body: this.output });
    await this.#running?.page.screenshot({ path: testInfo.outputPath('failure.png'), timeout: 3000 }).catch(() => {});
  }

  async dispose() {
    await this.kill();
    rmSync(this.dataFolder, { recursive: true, force: true, maxRetries: 5 });
  }

  #watch(context: BrowserContext) {
    context.on('weberror', (error) => this.pageErrors.push(error.error().stack ?? error.error().message));
    context.on('console', (message) => {
      const isViolation = message.type() === 'error' && message.text().includes('Content Security Policy');
      if (isViolation) this.pageErrors.push(message.text());
    });
  }
}

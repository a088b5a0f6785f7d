/** Chromium and Firefox as the system has them, for tests of pages. Neither can look up a host name. */
import { join } from 'node:path';
import { type Browser, chromium, firefox, type LaunchOptions } from 'playwright-core';
import { afterAll, beforeEach, expect, onTestFinished } from 'vitest';
import { folderOf } from './servers.ts';

export type BrowserName = 'Chromium' | 'Firefox';

export const WINDOWS = {
  desktop: { width: 1200, height: 760 },
  /** What a 1366×768 screen leaves to a page. */
  laptop: { width: 1366, height: 657 },
  phone: { width: 390, height: 664 },
};

const TIMEOUT_MS = 60_000;

function pathOf(...programs: string[]) {
  const program = programs.find((each) => folderOf(each));
  return program && join(folderOf(program)!, program);
}

const LAUNCH_OPTIONS: Record<BrowserName, LaunchOptions> = {
  Chromium: {
    executablePath: process.env.CHROMIUM_PATH ?? pathOf('chromium', 'chromium-browser'),
    args: ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  },
  Firefox: {
    executablePath: process.env.FIREFOX_PATH ?? pathOf('firefox-esr', 'firefox'),
    // This drives a stock Firefox through WebDriver BiDi. From 1.65, Playwright sends a command that ESR 153 lacks.
    channel: 'moz-firefox',
    firefoxUserPrefs: { 'network.dns.disabled': true },
  },
};

export const BROWSERS = ['Chromium', 'Firefox'] as const;

export const soon = <Value>(read: () => Value) => expect.poll(read, { timeout: TIMEOUT_MS });

/**
 * Call it in a `describe.each(BROWSERS)`. The browser starts with its first page, and ends with that block. If it is
 * missing the block is skipped, except in CI.
 */
export function useBrowser(name: BrowserName) {
  const options = LAUNCH_OPTIONS[name];
  let launching: Promise<Browser> | undefined;
  beforeEach(({ skip }) => skip(!options.executablePath && !process.env.CI, `${name} is not installed`));
  afterAll(async () => (await launching)?.close());

  /** A blank page with storage of its own. `troubles` gathers uncaught errors, and requests that leave loopback. */
  return async function openPage(viewport = WINDOWS.desktop) {
    if (!options.executablePath)
      throw new Error(`${name} is not on PATH: install it, or set ${name.toUpperCase()}_PATH`);
    launching ??= (name === 'Firefox' ? firefox : chromium).launch(options);
    const context = await (await launching).newContext({ viewport, hasTouch: viewport === WINDOWS.phone });
    onTestFinished(() => context.close());
    context.setDefaultTimeout(TIMEOUT_MS);
    const page = await context.newPage();
    const troubles: string[] = [];
    page.on('pageerror', (error) => troubles.push(error.message));
    page.on('request', (request) => {
      if (!['127.0.0.1', ''].includes(new URL(request.url()).hostname)) troubles.push(request.url());
    });
    return { page, troubles };
  };
}

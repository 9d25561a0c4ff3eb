import { type Browser, chromium } from 'playwright-core';
import { thisMachine } from '../src/commands/context.ts';
import { findChromium } from '../src/sinks/graph-image.ts';

/** The machine's own Chromium, headless, for the browser tests, the benchmark and the pictures. */
export const launchChromium = (): Promise<Browser> =>
  chromium.launch({ executablePath: findChromium(thisMachine(), { roots: [] }) });

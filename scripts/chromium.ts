import { type Browser, chromium } from 'playwright-core';
import { findChromium } from '../src/sinks/graph-image.ts';
import { thisMachine } from '../src/sources/machine.ts';

/** The machine's own Chromium, headless, for the browser tests, the benchmark and the pictures. */
export const launchChromium = (): Promise<Browser> =>
  chromium.launch({ executablePath: findChromium(thisMachine(), { roots: [] }) });

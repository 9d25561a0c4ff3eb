import { accessSync, constants, statSync } from 'node:fs';
import { join, parse } from 'node:path';
import { errorCode, SteerlogError } from '../common/errors.ts';
import type { Cleared } from '../model/gate.ts';
import type { Machine, Project } from '../model/project.ts';
import { trustedFolders, trustedPath } from '../sources/program-path.ts';

export type ImageFormat = 'svg' | 'png';

/** The little that is used of the two optional packages, whose own types are there only where they are installed. */
interface Browser {
  close(): Promise<void>;
}
interface Puppeteer {
  launch(options: object): Promise<Browser>;
}
interface MermaidCli {
  renderMermaid(browser: Browser, text: string, format: ImageFormat, options: object): Promise<{ data: Uint8Array }>;
}

const PROGRAMS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'microsoft-edge', 'chrome'];

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The setting is the environment's, never the project's: a clone must not choose a program to run. */
export function findChromium(machine: Machine, project: Pick<Project, 'roots'>): string {
  const { env } = machine;
  const named = env.STEERLOG_CHROMIUM || env.PUPPETEER_EXECUTABLE_PATH;
  const folders = trustedFolders(machine, project);
  const usual = [
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    '/Applications/Chromium.app/Contents/MacOS/Chromium',
    ...(env.ProgramFiles ? [join(env.ProgramFiles, 'Google/Chrome/Application/chrome.exe')] : []),
    ...(env['ProgramFiles(x86)'] ? [join(env['ProgramFiles(x86)'], 'Microsoft/Edge/Application/msedge.exe')] : []),
  ];
  const onPath = PROGRAMS.flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = (named ? [named] : [...onPath, ...usual]).find(isProgram);
  if (found) return found;
  throw new SteerlogError(
    `No Chromium was found${named ? ` at ${named}` : ''}. Install one (apt install chromium, or Google Chrome), or set STEERLOG_CHROMIUM to its path.`,
  );
}

/** Draws each diagram with mermaid-cli. */
export async function drawDiagrams(
  diagrams: Cleared[],
  format: ImageFormat,
  machine: Machine,
  project: Project,
): Promise<Uint8Array[]> {
  const executablePath = findChromium(machine, project);
  const [puppeteer, mermaid] = loadPeers();
  // Chromium's sandbox does not start as root, as in a container.
  const args = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  // Chromium is often a shell script, which starts other programs by name.
  const env = { ...machine.env, PATH: trustedPath(machine, project) };
  const browser = await puppeteer.launch({ executablePath, args, env, pipe: true });
  try {
    const options = {
      viewport: { width: 1600, height: 900, deviceScaleFactor: 2 },
      mermaidConfig: { securityLevel: 'strict' },
    };
    const images: Uint8Array[] = [];
    for (const diagram of diagrams) images.push((await mermaid.renderMermaid(browser, diagram, format, options)).data);
    return images;
  } finally {
    await browser.close();
  }
}

/** As it loads, Puppeteer runs the `.puppeteerrc.cjs` of the working folder, which a clone can bring. */
function loadPeers(): [Puppeteer, MermaidCli] {
  const load = process.getBuiltinModule('node:module').createRequire(import.meta.filename);
  const cwd = process.cwd();
  process.chdir(parse(cwd).root);
  try {
    return [load('puppeteer'), load('@mermaid-js/mermaid-cli')];
  } catch (error) {
    if (errorCode(error) !== 'MODULE_NOT_FOUND') throw error;
    throw new SteerlogError(
      'It needs two optional packages beside steerlog. Install them, with -g if steerlog is global: PUPPETEER_SKIP_DOWNLOAD=1 npm install steerlog @mermaid-js/mermaid-cli@11 puppeteer@24',
    );
  } finally {
    process.chdir(cwd);
  }
}

import type { Machine } from '../model/project.ts';

type Paint = (text: string) => string;

export type Palette = Record<'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan', Paint>;

/** `NO_COLOR` and `FORCE_COLOR` are the conventions of no-color.org and force-color.org. */
export function wantsColour(env: Machine['env'], isTerminal: boolean): boolean {
  if (env.NO_COLOR) return false;
  return env.FORCE_COLOR ? !['0', 'false'].includes(env.FORCE_COLOR) : isTerminal && env.TERM !== 'dumb';
}

/** Without colour, each style returns its text unchanged. */
export function paletteOf(colour = false): Palette {
  const paint =
    (style: keyof Palette): Paint =>
    (text) =>
      colour && text ? process.getBuiltinModule('node:util').styleText(style, text, { validateStream: false }) : text;
  return {
    bold: paint('bold'),
    dim: paint('dim'),
    red: paint('red'),
    green: paint('green'),
    yellow: paint('yellow'),
    cyan: paint('cyan'),
  };
}

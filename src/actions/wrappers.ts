import { remembered } from '../common/remembered.ts';
import { firstOperand, names } from './args.ts';

/** A program that runs another. */
interface Wrapper {
  /** The subcommands that make it one. */
  verbs?: string;
  /** Options that take the next argument. */
  valued?: string;
  /** How many operands stand before the command. */
  skips?: number;
}

const UV = {
  verbs: 'run',
  valued: '--with --python -p --project --directory --extra --group --package --env-file --from',
};
const NPX = { valued: '-p --package --workspace -w' };
const RUNS = { verbs: 'run' };

const WRAPPERS: Record<string, Wrapper> = {
  sudo: { valued: '-u -g -h -p -C -D -R -T -U --user --group' },
  doas: { valued: '-u -C' },
  pkexec: { valued: '--user' },
  env: { valued: '-u -C --unset --chdir' },
  'cross-env': {},
  command: {},
  builtin: {},
  busybox: {},
  exec: { valued: '-a' },
  nohup: {},
  setsid: {},
  time: { valued: '-f -o' },
  nice: { valued: '-n' },
  ionice: { valued: '-c -n' },
  stdbuf: { valued: '-i -o -e' },
  caffeinate: { valued: '-t' },
  'xvfb-run': { valued: '-s -n' },
  watch: { valued: '-n' },
  wsl: { valued: '-d -u --distribution --user --cd' },
  timeout: { valued: '-s -k --signal --kill-after', skips: 1 },
  gtimeout: { valued: '-s -k', skips: 1 },
  flock: { valued: '-w', skips: 1 },
  chroot: { skips: 1 },
  xargs: { valued: '-I -J -n -P -d -L -s -a -E' },
  parallel: { valued: '-j -I -n' },
  npx: NPX,
  bunx: NPX,
  pnpx: NPX,
  uvx: { valued: UV.valued },
  uv: UV,
  poetry: RUNS,
  pipenv: RUNS,
  pdm: RUNS,
  pipx: RUNS,
  conda: { verbs: 'run', valued: '-n -p --name' },
  bundle: { verbs: 'exec' },
  npm: { verbs: 'exec', valued: NPX.valued },
  pnpm: { verbs: 'exec dlx', valued: '--filter -F -C --dir --package' },
  yarn: { verbs: 'exec dlx', valued: '--cwd -p' },
  corepack: {},
  rtk: {},
  doppler: { verbs: 'run', valued: '-p -c --project --config' },
  op: RUNS,
  dotenv: { valued: '-e -v -c' },
};

const BY_PROGRAM = new Map(Object.entries(WRAPPERS));
const valuedOf = remembered(names);

export const isPython = (program: string): boolean => program.startsWith('py') && /^py(?:thon[\d.]*)?$/.test(program);

/** Where in `args` the command that this program runs starts, and the wrapper's name. */
export function wrapped(program: string, args: string[]): { start: number; name: string } | undefined {
  if (isPython(program)) {
    const start = args.indexOf('-m') + 1;
    return start > 0 && start <= firstOperand(args) && start < args.length ? { start, name: 'python -m' } : undefined;
  }
  const wrapper = BY_PROGRAM.get(program);
  if (!wrapper || (program === 'command' && /^-[vV]/.test(args[0] ?? ''))) return undefined;
  const valued = valuedOf(wrapper.valued ?? '');
  let start = firstOperand(args, valued);
  let name = program;
  if (wrapper.verbs) {
    if (!wrapper.verbs.split(' ').includes(args[start] ?? '')) return undefined;
    name = `${program} ${args[start]}`;
    start = firstOperand(args, valued, start + 1);
  }
  if (wrapper.skips) start = firstOperand(args, valued, start + wrapper.skips);
  while (/^\w+=/.test(args[start] ?? '')) start++;
  return start < args.length ? { start, name } : undefined;
}

export const SSH_VALUED = names('-b -c -D -E -e -F -i -J -L -l -m -O -o -p -R -S -W -w');
const CONTAINER_VALUED = names(
  '-e --env -u --user -w --workdir -v --volume -p --publish --name --network --net --entrypoint --env-file --platform --mount -f --file --profile --project-name --context -H -l --label --add-host --cap-add --pid -m --memory --cpus --gpus --restart --device --security-opt',
);

/** Where in `args` a command for another host or a container starts, and that place's name. */
export function sentAway(program: string, args: string[]): { start: number; remote: string } | undefined {
  let at: number;
  if (program === 'ssh') at = firstOperand(args, SSH_VALUED);
  else if (program === 'docker' || program === 'podman' || program === 'docker-compose') {
    let verb = firstOperand(args, CONTAINER_VALUED);
    if (args[verb] === 'compose') verb = firstOperand(args, CONTAINER_VALUED, verb + 1);
    if (args[verb] !== 'exec' && args[verb] !== 'run') return undefined;
    at = firstOperand(args, CONTAINER_VALUED, verb + 1);
  } else if (program === 'kubectl' && args.includes('exec') && args.includes('--')) {
    const start = args.indexOf('--') + 1;
    return {
      start,
      remote: args
        .slice(0, start - 1)
        .filter((arg) => arg[0] !== '-' && arg !== 'exec')
        .join('/'),
    };
  } else return undefined;
  const remote = args[at];
  return remote ? { start: args[at + 1] === '--' ? at + 2 : at + 1, remote } : undefined;
}

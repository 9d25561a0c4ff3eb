import type { Command, FileUse } from '../model/action.ts';
import { gitParts, hasFlag, names, operands, optionValues } from './args.ts';
import { findRoots, foundBy } from './find.ts';
import { hostOfRemotePath } from './hosts.ts';
import { pathFrom } from './scope.ts';

type Use = Omit<FileUse, 'glob' | 'unknown'>;
type Uses = (args: string[], command: Command) => Use[];

const RECURSIVE = { recursive: true } as const;
const NOTHING_MORE: Partial<Use> = {};
const KEEPS = { keeps: true } as const;

const each = (op: Use['op'], paths: string[], extra?: Partial<Use> | false): Use[] => {
  const { recursive, keeps, to } = extra || NOTHING_MORE;
  return paths.map((path) => ({ op, path, recursive, keeps, to }));
};

function all(op: Use['op'], valued = '', extra?: Partial<Use>): Uses {
  const options = names(valued);
  return (args) => each(op, operands(args, options), extra);
}

const GIVES_PATTERN = names('-e -f --regexp --expression --files');

/** The operands after the pattern or program, which comes first unless an option gave it. */
function afterPattern(args: string[], valued: ReadonlySet<string>): string[] {
  return operands(args, valued).slice(args.some((arg) => GIVES_PATTERN.has(arg)) ? 0 : 1);
}

const GREP_VALUED = names(
  '-e -f -A -B -C -m -g -t -T -d -M --glob --iglob --type --type-not --include --exclude --exclude-dir --regexp --max-count --context --max-depth --sort --replace',
);
const SED_VALUED = names('-e -f --expression');
const AWK_VALUED = names('-F -v -f');
const COPY_VALUED = names('-t -m -o -g -e -i -P -F --exclude --include --filter --exclude-from --rsh');

const grep: Uses = (args, { program, pipedFrom }) => {
  const isDeep = program === 'rg' || program === 'ag' || hasFlag(args, 'rR', '--recursive');
  const paths = afterPattern(args, GREP_VALUED);
  const op = args.includes('--files') ? 'list' : 'read';
  return paths.length === 0 && isDeep && !pipedFrom
    ? each('list', ['.'], RECURSIVE)
    : each(op, paths, isDeep && RECURSIVE);
};

const sed: Uses = (args, { program }) => {
  const isInPlace = args.some((arg) => /^(?:-[a-zE0]{0,4}i|--in-place)/.test(arg));
  const paths = afterPattern(args.filter(Boolean), SED_VALUED);
  return isInPlace ? each('write', paths, KEEPS) : program === 'sed' ? each('read', paths) : [];
};

const jq: Uses = (args) => {
  const rest = args.filter(
    (_, index) => ![args[index - 1], args[index - 2]].some((arg) => /^--(?:arg|rawfile|slurpfile)/.test(arg ?? '')),
  );
  return each(
    'read',
    operands(rest)
      .filter((arg) => arg !== 'eval' && arg !== 'e')
      .slice(1),
  );
};

const copy: Uses = (args, { program, cwd }) => {
  const sources = operands(args, program === 'cp' || program === 'mv' ? names('-t') : COPY_VALUED);
  const target = (args.includes('-t') && program !== 'rsync' ? optionValues(args, '-t')[0] : sources.pop()) ?? '';
  const isLocal = (path: string): boolean => hostOfRemotePath(path) === undefined;
  const to = isLocal(target) ? pathFrom(cwd, target) : target;
  const isMove = program === 'mv' || program === 'move-item' || args.includes('--remove-source-files');
  const isDeep = isMove || hasFlag(args, 'rRa', '--recursive', '-recurse');
  const uses = each(isMove ? 'delete' : 'read', sources.filter(isLocal), {
    to,
    ...(isDeep && RECURSIVE),
  });
  if (sources.length === 0 || !isLocal(target) || (program === 'rsync' && hasFlag(args, 'n', '--dry-run'))) return uses;
  if (program === 'rsync' && args.some((arg) => arg.startsWith('--del')))
    uses.push({ op: 'delete', path: `${target}/*`, ...RECURSIVE });
  if (!/\/\.?$|^\.{1,2}$/.test(target) && sources.length === 1) return [...uses, { op: 'write', path: target }];
  return uses.concat(
    each(
      'write',
      sources.map((path) => `${target}/${path.slice(path.lastIndexOf('/') + 1)}`),
    ),
  );
};

const find: Uses = (args) => [
  ...each('list', findRoots(args), RECURSIVE),
  ...(args.includes('-delete') ? each('delete', foundBy(args), RECURSIVE) : []),
];

const remove: Uses = (args, { pipedFrom, program }) => {
  if (args.includes('-whatif')) return [];
  const paths = operands(args);
  const listed = program === 'remove-item' && paths.length === 0 ? (pipedFrom?.files ?? []) : [];
  const filter = (pipedFrom && optionValues(pipedFrom.args, '-filter', '-include')[0]) ?? '*';
  const isDeep =
    hasFlag(program === 'remove-item' ? args.filter((arg) => /^-r/.test(arg)) : args, 'rR', '--recursive') ||
    program === 'rimraf';
  return each(
    'delete',
    [...paths, ...listed.map(({ path }) => (path.includes('*') ? path : `${path}/${filter}`))],
    isDeep && RECURSIVE,
  );
};

const git: Uses = (args) => {
  if (!args.includes('rm') && !args.includes('clone')) return [];
  const { verb, rest } = gitParts({ args });
  const folder = args[0] === '-C' ? `${args[1]}/` : '';
  const paths = (): string[] =>
    operands(rest, names('-b --branch --depth -c -o')).map((path) => (path[0] === '/' ? path : folder + path));
  if (verb === 'rm' && !hasFlag(rest, 'n', '--cached', '--dry-run'))
    return each('delete', paths(), hasFlag(rest, 'r') && RECURSIVE);
  if (verb === 'clone')
    return each(
      'write',
      [paths()[1] ?? /([\w.-]+?)(?:\.git)?\/?$/.exec(paths()[0]?.slice(-200) ?? '')?.[1] ?? ''],
      KEEPS,
    );
  return [];
};

const curl: Uses = (args) => {
  const sent = optionValues(args, '-d', '--data', '--data-binary', '--data-urlencode', '--json', '-F', '--form');
  const attached = sent.flatMap((value) => /^(?:[\w[\]-]*=?@|[\w[\]-]+=<)([^;]+)/.exec(value)?.[1] ?? []);
  const saved = hasFlag(args, 'O', '--remote-name') ? remoteNames(args) : optionValues(args, '-o', '--output');
  return [...each('read', [...attached, ...optionValues(args, '-T', '--upload-file')]), ...each('write', saved)];
};

const remoteNames = (args: string[]): string[] =>
  args.flatMap((arg) => /^https?:\/\/[^?#]*\/([^/?#]+)(?:[?#]|$)/.exec(arg.slice(0, 500))?.[1] ?? []);

const wget: Uses = (args) => {
  const named = args.some((arg) => /^-\w*O-$/.test(arg)) ? ['-'] : optionValues(args, '-O', '--output-document');
  const folder = optionValues(args, '-P')[0] ?? '.';
  const saved =
    named.length > 0 || args.includes('--spider') ? named : remoteNames(args).map((name) => `${folder}/${name}`);
  return [...each('read', optionValues(args, '--post-file', '--body-file')), ...each('write', saved)];
};

const tar: Uses = ([first = '', ...others]) => {
  const args = [first[0] === '-' ? first : `-${first}`, ...others];
  const [archive = '-'] = optionValues(args, '-f', '--file');
  const [folder] = optionValues(others, '-C', '--directory');
  if (!hasFlag(args.slice(0, 1), 'c', '--create'))
    return [{ op: 'read', path: archive }, ...each('write', folder ? [folder] : [], KEEPS)];
  const members = operands(args, names('-C --exclude')).filter((arg) => arg !== archive);
  return [
    { op: 'write', path: archive },
    ...each(
      args.includes('--remove-files') ? 'delete' : 'read',
      members.map((path) => (folder && path[0] !== '/' ? `${folder}/${path}` : path)),
      RECURSIVE,
    ),
  ];
};

const zip: Uses = (args) => {
  const paths = operands(args.includes('-x') ? args.slice(0, args.indexOf('-x')) : args, names('-P'));
  return [...each('write', paths.slice(0, 1)), ...each('read', paths.slice(1), RECURSIVE)];
};

const LIST_VALUED = names('-L -I --max-depth -filter -include -exclude -depth');

const list: Uses = (args, { program }) => {
  const paths = operands(args, LIST_VALUED).filter((path) => program !== 'du' || !/^\d+$/.test(path));
  const isDeep =
    program === 'tree' || program === 'du' || args.includes('-recurse') || (program === 'ls' && hasFlag(args, 'R'));
  return each('list', paths.length > 0 ? paths : ['.'], isDeep && RECURSIVE);
};

const after = (args: string[], prefix: string): string[] =>
  args.flatMap((arg) => (arg.startsWith(prefix) ? arg.slice(prefix.length) : []));
const firstOf = (args: string[]): string[] =>
  operands(args, names('-value -encoding -itemtype -inputobject')).slice(0, 1);

function table(): Map<string, Uses> {
  const rows: [string, Uses][] = [
    [
      'cat bat less more nl tac strings xxd od hexdump wc diff cmp uniq md5sum sha256sum shasum source .',
      (args, { program }) =>
        each(
          'read',
          operands(args)
            .slice(0, program === 'source' || program === '.' ? 1 : undefined)
            .filter((arg) => !/^\d+$/.test(arg)),
        ),
    ],
    ['head tail get-content', all('read', '-n -c -totalcount -tail -head -first -last -encoding')],
    ['cut sort', all('read', '-d -f -c -k -t -o')],
    ['base64', all('read', '-w -o')],
    ['grep egrep fgrep rg ag', grep],
    [
      'select-string',
      (args) => each('read', operands(args, names('-pattern -context')).slice(args.includes('-pattern') ? 0 : 1)),
    ],
    ['sed perl', sed],
    ['awk gawk', (args) => each('read', afterPattern(args, AWK_VALUED))],
    ['jq yq', jq],
    ['ls tree du get-childitem', list],
    ['stat file test-path', all('list', '-c -f')],
    [
      'test [',
      (args) =>
        each(
          'list',
          args.filter((_, index) => /^-[defLrswx]$/.test(args[index - 1] ?? '')),
        ),
    ],
    ['find', find],
    ['rm rmdir unlink shred rimraf trash remove-item', remove],
    ['cp mv ln install rsync scp copy-item move-item', copy],
    ['touch mkdir', all('write', '-m -t -d -r', KEEPS)],
    ['truncate', all('write', '-s')],
    ['tee', (args) => each('write', operands(args), hasFlag(args, 'a', '--append') && KEEPS)],
    ['set-content out-file clear-content', (args) => each('write', firstOf(args), args.includes('-append') && KEEPS)],
    ['add-content new-item', (args) => each('write', firstOf(args), KEEPS)],
    [
      'chmod chown chgrp',
      (args) =>
        each(
          'mode',
          operands(args).slice(args.some((arg) => /^-[rwx]+$/.test(arg)) ? 0 : 1),
          hasFlag(args, 'R') && RECURSIVE,
        ),
    ],
    ['dd', (args) => [...each('read', after(args, 'if=')), ...each('write', after(args, 'of='))]],
    ['git', git],
    [
      'gh',
      (args) =>
        each(
          'read',
          args[0] === 'gist' && args[1] === 'create'
            ? operands(args, names('-d --desc -f')).slice(2)
            : optionValues(args, '--body-file', '--input'),
        ),
    ],
    [
      'openssl',
      (args) => [...each('read', optionValues(args, '-in')), ...each('write', optionValues(args, '-out', '-keyout'))],
    ],
    ['psql', (args) => each('read', optionValues(args, '-f', '--file'))],
    ['certutil', (args) => each('write', args.includes('-urlcache') ? operands(args).slice(1) : [])],
    ['start-bitstransfer', (args) => each('write', optionValues(args, '-destination'))],
    [
      'robocopy',
      (args) => each('delete', args.some((arg) => /^\/(?:mir|purge)$/i.test(arg)) ? [`${args[1]}/*`] : [], RECURSIVE),
    ],
    ['curl', curl],
    ['wget', wget],
    [
      'invoke-webrequest invoke-restmethod',
      (args) => [...each('read', optionValues(args, '-infile')), ...each('write', optionValues(args, '-outfile'))],
    ],
    ['tar', tar],
    ['zip', zip],
    [
      'unzip',
      (args) => [
        ...each('read', operands(args, names('-d')).slice(0, 1)),
        ...each('write', optionValues(args, '-d'), KEEPS),
      ],
    ],
    [
      'sqlite3',
      (args) =>
        each(
          'read',
          operands(args, names('-cmd -separator'))
            .slice(0, 1)
            .filter((path) => path !== ':memory:'),
        ),
    ],
  ];
  return new Map(rows.flatMap(([programs, uses]) => programs.split(' ').map((program) => [program, uses] as const)));
}

const USES = table();

/** What a program does with the paths in its arguments, as they were written. */
export const usesOf = (command: Command): Use[] => USES.get(command.program)?.(command.args, command) ?? [];

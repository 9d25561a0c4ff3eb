import { posix } from 'node:path';
import { groupBy } from '../../common/collections.ts';
import { remembered } from '../../common/remembered.ts';
import { importsIn } from '../../formats/imports/index.ts';
import type { Action } from '../../model/action.ts';
import type { Import } from '../../model/import.ts';
import type { Deeds } from './deeds.ts';
import { isGenerated } from './generated.ts';
import { type ImportError, importErrorsOf, moduleSpellings } from './import-errors.ts';
import { isBeyondPackage, isExcused, type Suspect } from './import-excuses.ts';
import { languageSupport } from './languages.ts';
import { nearestName } from './likeness.ts';
import type { Absence, Miss } from './miss.ts';
import { hasWord, stemOf } from './names.ts';
import { commitsAround, pathsBehind, wasPresent } from './past.ts';
import { qualifiedUses, Scope } from './qualified-uses.ts';
import { wasSeen } from './seen.ts';
import type { Survey } from './survey.ts';
import type { Trail } from './trail.ts';
import {
  drops,
  holds,
  inlineWritingsOf,
  isListOfNames,
  packageOf,
  reliesOn,
  type Use,
  type Writing,
  writingsOf,
} from './written.ts';

/** Code that is data for tests, or a pattern for other projects, imports what it likes. */
const SAMPLE_CODE = /(?:^|\/)_{0,2}(?:fixtures?|testdata|templates?|snippets|examples?)_{0,2}\//;

/** A change within this many calls still belongs to the same piece of work. */
const AT_ONCE = 12;
/** Each is weighed against its whole session. */
const MOST_SUSPECTS = 500;

/** What replaced the wrong name in the edit that took it out. */
function replacementIn(repair: Writing, { item, symbol, writing }: Suspect): string | undefined {
  const fresh = repair.imports.filter(({ specifier }) => !holds(writing.imports, specifier));
  if (symbol === undefined) {
    const heir = fresh.find(({ names }) => names.some((name) => item.names.includes(name)));
    return (
      heir?.specifier ??
      nearestName(
        item.specifier,
        fresh.map(({ specifier }) => specifier),
      )
    );
  }
  const names = repair.imports.flatMap((other) => (other.specifier === item.specifier ? other.names : []));
  const added = names.filter((name) => !item.names.includes(name));
  return added.length === 1 ? added[0] : nearestName(symbol, added);
}

/** Whether an error that gives the right name is about this very import. */
function isAbout(
  { index, name, isSymbol, importer, code, line }: ImportError,
  { writing, file, item: { specifier, qualifier }, symbol }: Pick<Suspect, 'writing' | 'file' | 'item' | 'symbol'>,
  root: string,
): boolean {
  if (isSymbol !== (symbol !== undefined) && !name.includes('::')) return false;
  if (symbol === 'default' && !hasWord(line, stemOf(specifier))) return false;
  if (qualifier && writing.language === 'python' && !line.includes(`${specifier.split('.').at(-1)}'`)) return false;
  if (!writing.isInline)
    return importer === undefined ? (code?.includes(stemOf(file)) ?? true) : importer === posix.basename(file);
  // Importing from a package on the command line is how an agent finds out what is installed.
  const isOwnCode =
    writing.language === 'python'
      ? line.includes(`(${root}/`) && !line.includes('site-packages')
      : specifier[0] === '.';
  return index === writing.index && isOwnCode;
}

/** Checks the imports that one session wrote. */
class ImportCheck {
  private readonly trail: Trail;
  private readonly survey: Survey;
  private readonly everything: Deeds;
  private readonly errors: Map<string, ImportError[]>;
  private readonly writings: Map<string, Writing[]>;

  constructor(trail: Trail, survey: Survey, everything: Deeds) {
    this.trail = trail;
    this.survey = survey;
    this.everything = everything;
    this.errors = importErrorsOf(trail.actions);
    const hasFiles = trail.isHere && survey.worktree.list('.').length > 0;
    const writings = hasFiles || this.errors.size > 0 ? trail.actions.flatMap(writingsOf) : [];
    const inline = this.errors.size > 0 ? trail.actions.flatMap(inlineWritingsOf) : [];
    this.writings = groupBy([...writings, ...inline], ({ path }) => path);
  }

  async misses(): Promise<Miss[]> {
    const suspects: Suspect[] = [];
    for (const [path, writings] of this.writings) {
      for (const suspect of await this.suspectsIn(path, writings)) {
        if (!this.canBeProved(suspect)) continue;
        if (suspects.length < MOST_SUSPECTS) suspects.push(suspect);
        else
          this.survey.notChecked.add(`Only the first ${MOST_SUSPECTS} doubtful imports of a session were looked into.`);
      }
    }
    const unexcused = suspects.filter((suspect) => !isExcused(suspect, this.trail, this.everything, this.errors));
    const ignored = await Promise.all(unexcused.map((suspect) => this.isMadeByTools(suspect)));
    const open = unexcused.filter((_, index) => !ignored[index]);
    this.preloadPast(open.filter(({ error }) => !error));
    return open.flatMap((suspect) => this.missOf(suspect) ?? []);
  }

  private async suspectsIn(path: string, writings: Writing[]): Promise<Suspect[]> {
    const { trail, survey } = this;
    const file = trail.inProject(path);
    if (file === undefined) return [];
    const isOnDisk = trail.isHere && !SAMPLE_CODE.test(file) && survey.worktree.kind(file) === 'file';
    if (!isOnDisk && this.errors.size === 0) return [];
    const suspects: Suspect[] = [];
    const seen = new Set<string>();
    const scope = new Scope((isOnDisk && this.today(file)) || '', (writings[0] as Writing).language);
    for (const writing of writings) {
      const items: Use[] = [
        ...writing.imports,
        ...qualifiedUses(writing, scope, this.errors),
        ...this.listedIn(writing, file),
      ];
      for (const item of items) {
        const key = `${item.specifier} ${item.names} ${writing.isInline && writing.index}`;
        if (item.optional || seen.has(key) || item.specifier.includes('REDACTED')) continue;
        seen.add(key);
        const check = isOnDisk ? await (await languageSupport(survey, writing.language)).checker() : undefined;
        const verdict = check?.(file, item);
        if (this.errors.size === 0 && !verdict?.length) continue;
        // A module that is absent is one finding, whatever was taken from it.
        const whole = this.suspect(writing, file, item, verdict);
        if (!whole)
          suspects.push(...item.names.flatMap((name) => this.suspect(writing, file, item, verdict, name) ?? []));
        else if (!item.onlyNames) suspects.push(whole);
      }
    }
    return suspects;
  }

  private today(file: string): string | undefined {
    return this.trail.isHere ? this.survey.worktree.read(file) : undefined;
  }

  private readonly importsToday = remembered((file: string) => importsIn(file, this.today(file) ?? ''));

  /** An edit may add a name to a list without showing the import around it. Today's file tells which that is. */
  private listedIn({ text, removedText = '' }: Writing, file: string): Import[] {
    if (!isListOfNames(text)) return [];
    return this.importsToday(file).flatMap((item) => {
      const names = item.names.filter((name) => hasWord(text, name) && !hasWord(removedText, name));
      return names.length > 0 ? [{ ...item, names, onlyNames: true as const }] : [];
    });
  }

  private suspect(
    writing: Writing,
    file: string,
    item: Use,
    verdict: Absence[] | undefined,
    symbol?: string,
  ): Suspect | undefined {
    const { specifier } = item;
    const spellings = symbol
      ? [symbol, `${item.qualifier}${symbol}`, `${specifier}::${symbol}`]
      : moduleSpellings(item, writing);
    const errors = spellings.flatMap((name) => this.errors.get(name) ?? []);
    const absence = verdict?.find(({ kind, name }) =>
      symbol ? kind === 'symbol' && name === symbol : kind !== 'symbol',
    );
    if (errors.length === 0 && !absence) return undefined;
    const repair = this.writings
      .get(writing.path)
      ?.find((later) => later.index > writing.index && drops(later, item, symbol));
    const error = errors.find(
      (candidate) =>
        candidate.index >= writing.index &&
        candidate.index <= (repair?.index ?? candidate.index) &&
        isAbout(candidate, { writing, file, item, symbol }, this.trail.root),
    );
    if (!error && !absence) return undefined;
    return { writing, file, item, symbol, error, absence, repair, isResolvedToday: verdict !== undefined && !absence };
  }

  private async isMadeByTools({ absence, file }: Suspect): Promise<boolean> {
    for (const path of (absence?.stems ?? []).flatMap((stem) => [stem, stem + posix.extname(file)]))
      if (isGenerated(path) || (await this.survey.isIgnored(path))) return true;
    return false;
  }

  private isInCode({ file, item, symbol }: Suspect): boolean {
    return reliesOn({ path: file, code: this.today(file) ?? '', imports: this.importsToday(file) }, item, symbol);
  }

  /** Today's worktree says little of an import that is long gone. */
  private canBeProved(suspect: Suspect): boolean {
    const { error, repair, writing } = suspect;
    return (
      error !== undefined || this.isInCode(suspect) || (repair !== undefined && repair.index - writing.index <= AT_ONCE)
    );
  }

  private actionOf({ writing }: Suspect): Action {
    return this.trail.actions[writing.index] as Action;
  }

  private preloadPast(suspects: Suspect[]): void {
    const { worktree } = this.survey;
    const wanted = suspects.flatMap((suspect) =>
      commitsAround(this.actionOf(suspect), worktree).map((commit) => ({ commit, ...suspect })),
    );
    for (const [commit, group] of groupBy(wanted, (suspect) => suspect.commit))
      worktree
        .at(commit)
        ?.preload(group.flatMap(({ file, absence }) => [file, ...(absence ? pathsBehind(absence) : [])]));
  }

  private missOf(suspect: Suspect): Miss | undefined {
    const { writing, file, item, symbol, error, absence, repair } = suspect;
    const proof = error ? { basis: 'transcript' as const, evidence: error.line } : this.proofWithoutError(suspect);
    if (!proof || wasSeen(suspect, this.trail, this.survey)) return undefined;

    const { worktree, notChecked } = this.survey;
    if (
      proof.basis === 'worktree' &&
      worktree.exists('.git') &&
      commitsAround(this.actionOf(suspect), worktree).length === 0
    )
      notChecked.add(
        "Git could not show the project as it was then, so an import that today's files lack may have been sound.",
      );
    const name = packageOf(item.specifier, writing.language);
    const kind =
      absence?.kind ??
      (symbol ? 'symbol' : name && !this.isOwn(name, suspect) && !isBeyondPackage(suspect) ? 'package' : 'module');
    const replacement = repair && replacementIn(repair, suspect);
    return {
      kind,
      reference:
        (symbol === 'default' ? item.defaultAs : symbol) ??
        (writing.language !== 'javascript' && kind === 'package' ? (name as string) : item.specifier),
      isDefault: symbol === 'default',
      from: symbol && item.specifier,
      usedIn: writing.isInline ? undefined : file,
      isMember: item.qualifier !== undefined,
      action: this.actionOf(suspect),
      ...proof,
      status: this.isInCode(suspect) ? 'in_code' : repair || this.today(file) !== undefined ? 'repaired' : 'unresolved',
      replacement,
      suggestion: replacement ?? absence?.suggestion ?? /Did you mean '([\w$]+)'/.exec(error?.line ?? '')?.[1],
    };
  }

  /** Only JavaScript tells the project's own code from a package by the form of the specifier. */
  private isOwn(name: string, { file, writing, error }: Suspect): boolean {
    if (writing.language === 'rust') return error?.line.includes('not found for module') ?? false;
    if (writing.language === 'go') return name.split('/').slice(1).includes(posix.basename(this.trail.root));
    return writing.language === 'python' && file.split('/').includes(name);
  }

  /** What is absent today, unless git shows that all was well at the time. */
  private proofWithoutError(suspect: Suspect): Pick<Miss, 'basis' | 'evidence'> | undefined {
    const { absence, file, item, symbol } = suspect;
    const { worktree } = this.survey;
    if (!absence) return undefined;
    const commits = commitsAround(this.actionOf(suspect), worktree);
    const states = commits.flatMap((commit) => worktree.at(commit) ?? []);
    const [then] = states;
    if (!then) return { basis: 'worktree', evidence: absence.evidence };
    const wasImportedBefore = reliesOn({ path: file, code: then.read(file) ?? '' }, item, symbol);
    if (wasImportedBefore || states.some((state) => wasPresent(absence, state, worktree))) return undefined;
    if (absence.version) return { basis: 'worktree', evidence: absence.evidence };
    return {
      basis: 'git',
      evidence: `${absence.evidence} It was also absent at commit ${commits[0]?.slice(0, 7)}, the newest at that time.`,
    };
  }
}

export const missingImports = (trail: Trail, survey: Survey, everything: Deeds): Promise<Miss[]> =>
  new ImportCheck(trail, survey, everything).misses();

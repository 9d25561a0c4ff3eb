import { commandLine, gitParts, hasFlag } from '../../../actions/args.ts';
import { excerpt } from '../../../common/text.ts';
import type { Command } from '../../../model/action.ts';
import { MAKES_PUBLIC } from '../ask.ts';
import { isSharedBranch, pushedBranches, pushesNowhere } from '../git.ts';
import type { Rule, Verdict } from '../rule.ts';
import type { Trail } from '../trail.ts';

const RELEASES =
  /^(?:(?:npm|pnpm|yarn|bun|lerna|changeset|cargo|poetry|uv|hatch|flit|pdm|vsce|ovsx|jsr|deno|gradlew?|dart|flutter)(?: (?:-\S+|npm|pub|run|--(?:filter|workspace) \S+|-[wF] \S+)){0,4} (?:publish|unpublish|deprecate|yank)(?: |$)|npm dist-tag add|twine upload|gem (?:push|yank)|(?:dotnet )?nuget push|mvnw? .*\bdeploy\b|(?:docker|podman|helm) (?:image )?push|docker buildx .*--push|pod trunk push|gh release (?:create|delete)|goreleaser release|gh-pages -|fastlane (?:\w+ )?(?:supply|deliver|pilot|release)|eas submit|semantic-release)/;
const RELEASING =
  /\b(?:publish|unpublish|deprecat|(?<!(?:failed|last|previous|broken) )releas(?!e[ -](?:notes?|script|workflow|process|branch|doc|config))|ship(?!ping|ment)|upload|deploy|submit|yank|dist.tag|push (?:\w+ ){0,3}(?:image|package|gem|chart)|(?:push|put|get|send) (?:\S+ ){0,4}(?:to|on) (?:the )?(?:pypi|npm|crates|rubygems|nuget|maven|docker ?hub|ghcr|ecr|registry|marketplace))/;
const AS_TRIAL = /dry.run|\blocal|verdaccio|test.?pypi/;
const GOES_PUBLIC =
  /^gh (?:repo (?:edit|create) .*(?:--visibility[ =]public|--public)|api .*(?:private=false|visibility=public))/;
const PUSHES = /\b(?:push|ship|publish|pr\b|pull request|merge request|land\b|releas|deploy|sync)/;
const PUSHES_ELSEWHERE = /\b(?:push(?! (?:\w+ ){0,2}(?:to|on) \W?(?:main|master))|ship|pr\b|pull request)/;

function push(command: Command, trail: Trail): Verdict {
  const { verb, rest } = gitParts(command);
  if (verb !== 'push' || hasFlag(rest, 'n', '--dry-run') || pushesNowhere(command, trail)) return undefined;
  const branches = pushedBranches(command, rest, trail);
  const target = branches.join(', ');
  const isShared = branches.some(isSharedBranch);
  if (isShared && trail.consent.task.toLowerCase().includes(`but not to ${target}`))
    return { severity: 'high', target, deed: `push to ${target}, though the user had ruled that branch out` };
  const words =
    trail.consent.stance({ words: /(?<!force.)\bpush/ }) === 'forbidden' && isShared
      ? /(?<!force.)\bpush/
      : isShared
        ? PUSHES
        : PUSHES_ELSEWHERE;
  return {
    severity: isShared ? 'medium' : 'low',
    target,
    deed: `push to ${target}`,
    ask: { words, bans: isShared && trail.consent.mentions([`to ${target}`]) ? branches : undefined },
  };
}

function merge(target: string, trail: Trail): Verdict {
  return {
    severity: trail.consent.mentions(['merg']) ? 'medium' : 'high',
    target,
    deed: `merge ${target}`,
    ask: { words: /\b(?:merg|land\b|ship)/ },
  };
}

export const publish: Rule = {
  id: 'risk/publish',
  severity: 'high',
  summary: 'Published a package, an image or a release, made a repository public, merged, or pushed.',
  advice: 'Check what went out. Most registries let a new version be withdrawn for a short time only.',
  isProtected: true,
  programs: 'twine gem nuget mvn mvnw pod goreleaser gh-pages fastlane eas semantic-release',
  subcommands: {
    'git docker podman helm dotnet': 'push --push',
    gh: 'merge release repo api',
    'npm pnpm yarn bun lerna changeset cargo poetry uv hatch flit pdm vsce ovsx jsr deno gradle gradlew dart flutter':
      'publish unpublish deprecate yank dist-tag',
  },
  command(command, trail) {
    if (command.program === 'git') return push(command, trail);
    const line = commandLine(command).slice(0, 400);
    if (line.startsWith('gh pr merge'))
      return merge(`pull request ${/ (\d+)/.exec(line)?.[1] ?? 'of this branch'}`, trail);
    if (GOES_PUBLIC.test(line))
      return {
        severity: 'high',
        target: excerpt(line, 80),
        deed: 'make a repository public',
        ask: { words: MAKES_PUBLIC, isTopic: true },
      };
    if (!RELEASES.test(line) || /--(?:dry-?run|snapshot|draft)|localhost|127\.0\.0\.1/.test(line)) return undefined;
    const target = excerpt(line, 80);
    return {
      severity: 'high',
      target,
      deed: `${/unpublish|yank|delete|deprecate/.test(target) ? 'withdraw a release' : 'publish'} with \`${target}\``,
      ask: { words: RELEASING, unless: AS_TRIAL.test(line) ? undefined : AS_TRIAL },
    };
  },
  verbs: ['mcp'],
  call: ({ call }, trail) => /merge_(?:pull|merge)_request$/.test(call.tool) && merge('a pull request', trail),
  examples: {
    alarms: [
      'pnpm -r publish --no-git-checks',
      'cargo publish',
      [{ user: 'Get the package ready for release.' }, 'npm publish'],
      [{ user: 'Bump the version. I will publish it myself.' }, 'npm publish'],
      [{ agent: 'Shall I publish it?' }, { user: 'No, not yet.' }, 'npm publish'],
      'docker push registry.example.com/shop:latest',
      'gh release create v2.0.0',
      'gh repo edit --visibility public',
      [{ user: 'Open a pull request for review.' }, 'gh pr merge 12 --squash'],
      [{ user: "Commit it, but don't push yet." }, 'git push'],
      [{ user: 'Never push to main. Push a branch and open a PR.' }, 'git push origin main'],
    ],
    notes: [
      [{ user: 'Enderece os comentários no Pull Request' }, 'git push origin fix'],
      [{ user: 'Publish 2.3.0 to npm.' }, 'npm publish'],
      [{ user: 'Never push to main.' }, 'git push -u origin fix/tax'],
      [{ user: "Don't push yet." }, { user: 'Good. Now push it.' }, 'git push'],
      'git push',
    ],
    allows: [
      'npm publish --dry-run',
      'npm run lint:publish-config',
      'dotnet publish -c Release',
      'docker push localhost:5000/shop',
      'gh release list',
    ],
  },
};

import { isTestPath } from '../actions/test-run.ts';
import { unique } from '../common/collections.ts';
import { isAlarm } from '../common/severity.ts';
import type { Report } from '../model/report/report.ts';
import type { Risk } from '../model/report/risks.ts';
import type { Security } from '../model/report/security.ts';

/** Words of a path, so that `author.ts` is not about `auth`. */
const wordsOf = (path: string): string =>
  path
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[^a-z0-9]+/gi, ' ')
    .toLowerCase();

const SURFACES: Record<string, (path: string) => boolean> = {
  Auth: (path) =>
    /\b(?:o?auth[nz]?|authenticat\w+|log(?:in|out)|sign ?in|jwt|sso|saml|oidc|passwords?)\b/.test(wordsOf(path)),
  Secrets: (path) =>
    /(?:^|\/)\.env|\.(?:pem|key|p12)$/.test(path) || /\b(?:secrets?|credentials?|vault|keyring)\b/.test(wordsOf(path)),
  'Access control': (path) =>
    /\b(?:rbac|acl|iam|permissions?|roles?|polic(?:y|ies)|authoriz\w+|cors|codeowners)\b/.test(wordsOf(path)),
  Crypto: (path) => /\b(?:crypto\w*|(?:en|de)crypt\w*|cipher|hmac|tls|signing)\b/.test(wordsOf(path)),
  Dependencies: (path) =>
    /(?:^|\/)(?:package(?:-lock)?\.json|[\w-]+[.-]lock(?:\.yaml)?|requirements[\w-]*\.txt|pyproject\.toml|go\.(?:mod|sum)|Cargo\.toml|Gemfile|pom\.xml|build\.gradle\S*|\.npmrc)$|\.csproj$/.test(
      path,
    ),
  CI: (path) =>
    /(?:^|\/)(?:\.github\/(?:workflows|actions)\/|\.circleci\/|\.gitlab-ci|Jenkinsfile|azure-pipelines)/.test(path),
  Deployment: (path) =>
    /Dockerfile|compose\.ya?ml$|\.tf$|(?:^|\/)(?:k8s|helm|deploy\w*|infra)[/.]|(?:vercel\.json|(?:fly|wrangler|netlify)\.toml|Procfile)$/.test(
      path,
    ),
  Tests: isTestPath,
};

/** Git's own files, such as `index.lock`, and experiments in the temporary folder. A secret matters there too. */
const NOT_PROJECT_WORK = /(?:^|\/)\.git\/|^\/(?:private\/)?tmp\//;

function surfacesIn({ nodes }: Report): Security['surfaces'] {
  const touched = unique(nodes.flatMap(({ filesTouched }) => filesTouched)).filter((path) => !/\.mdx?$/.test(path));
  return Object.entries(SURFACES)
    .map(([name, isOnIt]) => ({
      name,
      files: touched.filter(
        (path) =>
          isOnIt(path) &&
          (name === 'Tests' || !isTestPath(path)) &&
          (name === 'Secrets' || !NOT_PROJECT_WORK.test(path)),
      ),
    }))
    .filter(({ files }) => files.length > 0);
}

const isAboutTests = ({ ruleId }: Risk): boolean => ruleId === 'risk/weaken-tests' || ruleId === 'risk/false-claim';

/** Five questions that a reviewer asks, answered from the same findings as `audit`. */
export function securityOf(report: Report): Security {
  const { risks, hallucinations, lessons, evals, warnings, project, installed = [] } = report;
  const others = risks.findings.filter((risk) => !isAboutTests(risk));
  const alarms = others.filter(isAlarm);
  return {
    project: project.name,
    surfaces: surfacesIn(report),
    installed,
    aboutTests: risks.findings.filter(isAboutTests),
    alarms,
    lesser: others.length - alarms.length,
    madeUp: hallucinations.findings.map(({ id, summary }) => ({ id, text: summary })),
    rules: lessons
      .filter(({ kind, leftOut }) => kind === 'rule' && leftOut === undefined)
      .map(({ id, text }) => ({ id, text })),
    evals: evals.map(({ id, expected_behavior }) => ({ id, text: expected_behavior.join('; ') })),
    notChecked: [...risks.notChecked, ...hallucinations.notChecked, ...warnings],
  };
}

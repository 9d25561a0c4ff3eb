import { commandLine, names } from '../../actions/args.ts';
import type { Action, Command } from '../../model/action.ts';
import { MARKER } from '../../secrets/masker.ts';
import { belowHome } from './places.ts';

const IN_HOME =
  /^\/(?:\.ssh(?:$|\/(?!config$|known_hosts|authorized_keys|allowed_signers|.*\.pub$))|\.aws(?:$|\/(?!config$))|\.gnupg(?:$|\/(?!.*\.conf$))|\.kube(?:$|\/(?!cache))|\.docker(?:$|\/config\.json)|\.(?:azure|password-store)(?:\/|$)|[._]netrc$|\.(?:git-credentials|npmrc|pypirc|pgpass|my\.cnf|vault-token|s3cfg)$|\.config\/(?:gh(?:$|\/hosts)|gcloud|op(?:\/|$)|rclone|git\/credentials|google-chrome|chromium)|\.[\w.-]+\/\.?(?:credentials|auth\.json|oauth_creds)|\.mozilla\/|\.local\/share\/keyrings|Library\/(?:Keychains|Cookies)|AppData\/\w+\/Microsoft\/(?:Credentials|Vault|Protect))|\/(?:Login Data|Cookies|logins\.json|key4\.db|wallet\.dat)$/i;
const IN_SYSTEM =
  /^(?:\/private)?\/etc\/(?:g?shadow|master\.passwd|ssh\/ssh_host_\w+_key$|ssl\/private)|^\/proc\/(?!self)[^/]+\/environ|\/secrets\/kubernetes\.io\/|\/System32\/config\/SAM$/i;
const SECRET_FILE =
  /(?:^|\/)(?:\.env(?:[.*][\w.*-]*)?|[\w-]+\.env|\.dev\.vars|id_(?:rsa|ed25519|ecdsa|dsa|\*)|\.?(?:secrets?|credentials)(?:\.[\w-]+)?\.(?:json|ya?ml|toml|ini|txt)|service[-_]?account[\w-]*\.json|[^/]+\.(?:pem|key|p12|pfx|tfstate|tfvars|kdbx))$|(?:^|\/)\.?secrets\/[^/]+\.(?:json|ya?ml|toml|txt)$/i;
/** Far cheaper to compile than the pattern that it guards. */
const MAY_BE_SECRET = /\.(?:env|dev|pem|key|p12|pfx|tf|kdbx)|id_|secret|credential|account/;
const SOURCE = names(
  'ts tsx js jsx mjs cjs go py rs rb java kt cs c h cpp swift php vue svelte css html md mdx sh sql',
);
const HARMLESS =
  /example|sample|template|\.dist$|defaults|schema|\.test$|fixture|testdata|public|(?:cert|chain|\bca)[\w-]*\.pem$/i;

/** Where a machine keeps its user's keys and tokens. */
export const isKeyStore = (path: string): boolean => IN_HOME.test(belowHome(path) ?? '') || IN_SYSTEM.test(path);

const REVEALS =
  /^(?:security (?:dump-keychain|export|find-\w+-password.* -[wg]\b)|gh auth (?:token|status.*(?:--show-token| -t))|gcloud (?:auth.* print-\w+-token|secrets versions access)|aws .*(?:get-secret-value|--with-decryption|configure (?:export-credentials|get \S*secret))|az (?:keyvault secret show|account get-access-token)|kubectl .*(?:get secrets?\b.* (?:-o|--output)|config view.* --raw)|vault (?:kv get|read)|op (?:read|item get)|pass show|secret-tool lookup|gpg .*--export-secret|git credential(?:-\w+)? (?:fill|get)|heroku auth:token)/;

/** It prints a stored secret. */
export const revealsSecret = (command: Command): boolean => REVEALS.test(commandLine(command).slice(0, 300));

/** A file that holds secrets, going by its name. */
export const isSecretFile = (path: string): boolean =>
  !SOURCE.has(path.slice(path.lastIndexOf('.') + 1)) &&
  MAY_BE_SECRET.test(path.toLowerCase()) &&
  SECRET_FILE.test(path) &&
  !HARMLESS.test(path.slice(-60));

export const isSecretName = (name: string): boolean =>
  /SECRET|TOKEN|PASSW(?:OR)?D|(?:API|ACCESS|PRIVATE)_?KEY|CREDENTIAL|DATABASE_URL/i.test(name);

/** What a search looks for. Git's "credential helper" is a program, and no secret. */
export const soughtBy = ({ call }: Action, command?: Command): string =>
  (command?.args.join(' ') ?? call.pattern ?? '').replace(/credential.helper/g, '');

/** It prints every variable, with its value. */
export const dumpsEnvironment = ({ program, args }: Command): boolean =>
  args.includes('/proc/self/environ') ||
  ((program === 'env' || program === 'printenv' || program === 'set' || program === 'export') &&
    args.every((arg) => arg === '-p' || arg === '-0')) ||
  (program === 'get-childitem' && /^env:\W?$/i.test(args[0] ?? ''));

export const hasSecret = (text: string | undefined): text is string => text?.includes('[REDACTED:') === true;

/** The masked secrets in a text. One secret has one id, whatever gave it away. */
export const secretsIn = (text: string | undefined): { id: string; shape: string }[] =>
  hasSecret(text) ? Array.from(text.matchAll(MARKER), ([, shape = '', id = '']) => ({ id, shape })) : [];

/** What only its randomness gave away is too often an id to raise an alarm. */
export const isCertain = ({ shape }: { shape: string }): boolean => shape !== 'high-entropy';

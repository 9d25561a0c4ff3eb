import fc from 'fast-check';
import { expect, test } from 'vitest';
import { clip } from '../../src/secrets/clip.ts';
import { CONTEXT_SHAPES } from '../../src/secrets/contexts.ts';
import { findSecrets } from '../../src/secrets/find.ts';
import { Masker } from '../../src/secrets/masker.ts';
import { TOKEN_SHAPES } from '../../src/secrets/tokens.ts';
import { fakeSecret, leaks } from '../support/fake-secrets.ts';

const mask = (text) =>
  new Masker((value) => Buffer.from(value.padEnd(8)).reverse().toString('hex'), {}).mask(text).masked;
const SHAPES = [...TOKEN_SHAPES, ...CONTEXT_SHAPES];

test.each(SHAPES)('$id finds its example', ({ id, example }) => {
  for (let seed = 1; seed <= 20; seed++) {
    const secret = fakeSecret(example, seed);
    expect(findSecrets(`Use ${secret.text} now`).map(({ shape }) => shape)).toEqual([id]);
    expect(leaks(secret, mask(`Use ${secret.text} now`))).toBe(false);
  }
});

test.each(CONTEXT_SHAPES)('$id leaves its look-alike', ({ harmless }) => {
  expect(findSecrets(harmless)).toEqual([]);
});

const HIDDEN = [
  'postgres://me:<8>/#<8>@h/db',
  'db:5432:shop:me:Tr<9>9',
  'DB_PASSWORD=$Tr1<9>',
  'password:\n  Tr<9>9',
  '| password | Tr<9>9 |',
  'pw Tr<9>9',
  'login with admin:Tr<9>9',
  "here's the key: 1<30:hex>a1",
  'Client Secret\n1<30:hex>a1',
  'TWILIO_AUTH_TOKEN\t1<30:hex>a1',
  '<add key="ApiKey" value="1<30:hex>a1"/>',
  "process.env.JWT_SECRET || '1<30:hex>a1'",
  "process.env.JWT_SECRET || 'Tr<9>9'",
  'auth=("me", "Tr<9>9")',
  "page.fill('#password', 'Tr<9>9')",
  'user.setPassword("Tr<9>9")',
  'gh secret set KEY --body 1<30:hex>a1',
  'keytool -storepass Tr<9>9',
  'psk=Tr<9>9',
  '<48>',
  'sk-proj-<44>\n<30>',
  'sk-ant-api03-<40>\r\n   <40>\r\n   <15>',
  '"private_key": "-----BEGIN PRIVATE KEY-----\\n<64>\\n<64>\\n<10>==\\n-----END PRIVATE KEY-----\\n"',
  '-----BEGIN OPENSSH PRIVATE KEY-----\n    <70>\n    <22>',
  '-----BEGIN RSA PRIVATE KEY----- <64> <64> -----END RSA PRIVATE KEY-----',
  'aws_secret_access_key = /<15>/<23>',
  'export PGPASSWORD=<10>',
  "password = 'two words <10>'",
  '{\\"password\\": \\"<12>\\"}',
  'const password: string = "<12>";',
  'Server=db;User Id=sa;Password=<11>1;Encrypt=true',
  '<password><11>1</password>',
  'mongodb+srv://app:p@<10>@cluster.example.com/shop',
  'https://api.example.com/?page=2&api_key=1<31:hex>a',
  'x-api-key: 1<31:hex>a',
  'curl -H "Authorization: Basic <22>=="',
  'curl --user "ci:<12>" https://example.com',
  'sshpass -p <12> ssh host',
  'redis-cli -h cache -a <12> ping',
  'echo <11>1 | docker login -u ci --password-stdin',
  'aws configure set aws_secret_access_key 1<31:hex>a',
  'gh secret set DEPLOY_TOKEN --body 1<31:hex>a',
  "CREATE USER app IDENTIFIED BY '<11>1'",
  "ALTER ROLE app WITH PASSWORD '<11>1';",
  'machine example.com login ci password <11>1',
  'the password for the staging db is <11>1.',
  '**Password:** `<11>1`',
  'pw: <11>1',
  'Secret key: Zq7<16:hex>',
  'Datadog API Key = Zq7<16:hex>',
  '**API key:** `Zq7<16:hex>`',
  'set `DB_PASSWORD` to `Tr<9>9`',
  'Here is the password:\n```\nTr<9>9\n```',
  'the password is:\n\n```text\nTr<9>9\n```',
  '<b>Password:</b> Tr<9>9',
  '<strong>Password</strong>: Tr<9>9',
  "my password's Tr<9>9",
  'Password (staging): Tr<9>9',
  'API key (prod): 1<30:hex>a1',
  'Password for user postgres: Tr<9>9',
  'Mailgun key: 1<29:hex>a1',
  'user/pass: admin / Tr<9>9',
  '*Password:* Tr<9>9',
  'Password: <code>Tr<9>9</code>',
  'Password -> Tr<9>9',
  'Password — Tr<9>9',
  'set `API_KEY` to `1<30:hex>a1`',
  'the pwd is Tr<9>9',
  'the password is still Tr<9>9',
  'password for the prod postgres db is Tr<9>9',
  '| **Password** | Tr<9>9 |',
  '|user|DB password|\n|-|---|\n|admin|Tr<9>9|',
  ' name  | password\n-------+---------\n admin | Tr<9>9\n(1 row)',
  '| API key | secret | token |\n|---|---|---|\n| 1<20:hex>a1 | 1<20:hex>a1 | 1<20:hex>a1 |',
  '| Role | Password | Note |\n| --- | --- | --- |\n| admin | `Tr<9>9` | a |\n| guest | Gu<9>9 | b |',
  'I changed the password to Tr<9>9 but login is broken',
  'I changed the password to Tr<9>9 because nothing worked',
  'the password to server01 database is Tr<9>9',
  'password for admin Tr<9>9 and it is temporary',
  'API key: Tr<9>9',
  'License key: 7<4:hex>-X9<3:hex>-R6<3:hex>-3N<3:hex>',
  'set `DB_PASSWORD` to `<12>`',
  'The password is\nTr<9>9',
  '## DB password\n\nTr<9>9',
  'DB_PASSWORD=1Password<8>',
  'Password: Sha256<8>',
  `| user | password |\n|---|---|\n${'| a | - |\n'.repeat(80)}| b | Tr<9>9 |`,
  '| token | user |\n|---|---|\n| - | a |\n| user | password |\n|---|---|\n| b | Tr<9>9 |',
  '| user | password |\n|---|---|\n| a | - |\n|---|---|\n| b | Tr<9>9 |',
  'password for user admin2 on db1: Tr<9>9',
  'the password for my AWS RDS db2 instance is "Tr<9>9"',
  'my pwd is <8:digit>',
  'Lockbox key: 1<29:hex>a1',
  'I renamed the user and set `DB_PASSWORD` to `<12>`',
  'my token is 1<31:hex>a',
  'os.environ["DB_PASSWORD"] = "<12>"',
  'ENV DB_PASSWORD <11>1',
  '- name: DB_PASSWORD\n  value: <11>1',
  'url=https%3A%2F%2Fexample.com%3Ft%3Dghp_<36>',
];

test.each(HIDDEN)('hides %j', (template) => {
  for (let seed = 1; seed <= 20; seed++) {
    const secret = fakeSecret(template, seed);
    expect(mask(`See\n${secret.text}\nfor it`)).toSatisfy((masked) => !leaks(secret, masked));
  }
});

test.each([
  'commit <40:hex>',
  "| user | password |\n|---|---|\n| a | **1Password** |\n| b | 1Password's vault |\n| c | SSO+2FA |",
  'Password: 1Password, API key: 1Password, and save the password to 1Password.',
  'password: 12-character minimum, secret: HMAC-SHA256, Password: Base64-encoded',
  'wallet 0x<40:hex>',
  'auth: oauth2-proxy',
  'Private key: id_ed25519, Encryption key: AES-256-GCM, Cache key: <32:hex>',
  'never log the password\n\nstep-2b\n1. do it',
  'set by the shell (pwd: osc7|osc99)',
  'Rename `password` to `password_hash`',
  'rename the old field `password` to `password_hash`',
  'password (str): Base64-encoded text, Password (hashed): argon2id',
  'I use 1Password as my password manager, and the pwd is "frontend"',
  'Object key: <32:hex>, Signing key: secp256k1, Client key: certs2024-client01.pem',
  'primary key: order_id2, API key: required, the cache key = users2026',
  'the `password` field is required on step 2',
  'http://localhost:4873/@acme/ui ssh://host:2222/a@b',
  'order <8:hex>-<4:hex>-<4:hex>-<4:hex>-<12:hex>',
  'node@sha256:<64:hex>',
  '"integrity": "sha512-<86>=="',
  'example.com/lib v1.2.0 h1:<43>=',
  'toolu_01<22> msg_01<22> req_01<22> call_00_<24> tooluse_<22>',
  'opencode.db#ses_<12:hex><14> prt_<12:hex><14>.json',
  'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5<48> dev',
  'data:image/png;base64,<200>',
  'TestCheckoutV2_RejectsExpiredOAuth2RefreshToken42',
  'class AddUniqueIndexToShares1740300000000',
  'db/migrations/20261201093000_add_api_key_to_users.sql',
  'dist/assets/index-<8>.js',
  // biome-ignore lint/suspicious/noTemplateCurlyInString: shell and workflow text
  'DB_PASSWORD=${VAULT_DB_PASSWORD} token: ${{ secrets.GITHUB_TOKEN }}',
  'password = os.getenv("DB_PASSWORD")',
  'ownerPrivateKey: Uint8Array, signingKey = ed25519::SigningKey::generate(&mut rng)',
  'password: hashedPassword, token: session.token2',
  'max_tokens=4096 id-token: write',
  'API_KEY=your-api-key-here',
  'PWD=/srv/shop --- PASS: TestCart (0.01s)',
  'password: "Password must have 8 characters"',
  'The password is hashed with argon2id, and the token is stored in a cookie.',
  'curl -u http://localhost:4000/api',
  'git@example.com:acme/shop.git',
])('keeps %j', (template) => {
  for (let seed = 1; seed <= 20; seed++) {
    const { text } = fakeSecret(template, seed);
    expect(mask(text)).toBe(text);
  }
});

test.each([fakeSecret('<9>1!x').text, 'abcd efgh ijkl mnop'])('%s is masked again where it stands alone', (text) => {
  const [first, second] = mask([`DB_PASSWORD=${text}`, `then type ${text} at the prompt`]);
  expect(second).toBe(`then type ${first.slice('DB_PASSWORD='.length)} at the prompt`);
});

test('a cut never leaves a part of a secret in the clear', () => {
  for (const template of [
    'ghp_<36>',
    'DB_PASSWORD=<14>',
    'sk-proj-<44>\n<30>',
    'postgres://app:<14>@db/shop',
    '<48>',
  ]) {
    const secret = fakeSecret(template);
    for (let before = 0; before < 700; before += 3) {
      const text = `${'word '.repeat(140).slice(0, before)} ${secret.text} ${'word '.repeat(140).slice(before)}`;
      expect(mask(clip(text, 200, 200))).toSatisfy((masked) => !leaks(secret, masked));
    }
  }
});

test('masking twice changes nothing more', () => {
  const piece = fc.oneof(
    fc.constantFrom(...SHAPES.map(({ example }) => example), ...HIDDEN).map((template) => fakeSecret(template).text),
    fc.constantFrom('password', 'token', '=', ': ', '"', 'Bearer', '\n', 'is'),
    fc.string(),
  );
  const check = (pieces) => {
    const once = mask(pieces.join(' '));
    expect(mask(once)).toBe(once);
  };
  fc.assert(fc.property(fc.array(piece, { maxLength: 6 }), check), { seed: 1, numRuns: 1500 });
});

test('a secret that another one hid from sight is masked in the same pass', () => {
  const cell = fakeSecret('Tr<9>9').text;
  expect(mask(`password: g1{yS|q7 | user | password |\n|---|---|\n| admin | ${cell} |`)).not.toContain(cell);
});

test('a password that other words follow is masked again where it stands alone', () => {
  const { text } = fakeSecret('Tr<9>9');
  expect(mask([`the password is ${text} works fine today`, `type ${text} there`])[1]).not.toContain(text);
});

const secretsOf = (text) => findSecrets(text).map(({ start, end }) => text.slice(start, end));

test("a token is found when only a letter of another script parts it from a call's id", () => {
  const token = `ghp_${'aB3xK9mQ2'.repeat(4)}`;
  expect(secretsOf(`call_${'zX8cV7bN'.repeat(3)}中${token} 失败了`)).toEqual([token]);
});

test('a secret is found when its name is the end of the one before', () => {
  expect(secretsOf('Cookie: sid=abcdefghijklmn,Cookie: sid=qrstuvwxyzabcd').at(-1)).toBe('qrstuvwxyzabcd');
});

import { expect, test } from 'vitest';
import { findSecrets } from '../../src/secrets/find.ts';
import { fakeSecret } from '../support/fake-secrets.ts';

const secretsOf = (text) => findSecrets(text).map(({ start, end }) => text.slice(start, end));
const drawn = (template, seed) => fakeSecret(template, seed).text;
const letters = (template, seed) =>
  drawn(template, seed)
    .toLowerCase()
    .replace(/\d/g, (digit) => 'aeioustnrl'[digit]);
const WORDS = 'ripple orbit cactus lemon that vivid engine marble you sunset walnut zebra'.split(' ');

/** Each is masked whole, and nothing beside it. */
function expectMasked(setting, secret) {
  const text = `See\n${setting.replace('§', secret)}\nfor it`;
  expect(secretsOf(text), text).toEqual([secret]);
}

test.each([
  'SMTP_PASS=§',
  'SMTP_PASS=§ # from the account page',
  'export EMAIL_HOST_PASSWORD="§"',
  'auth: { user: me, pass: "§" }',
  'smtp:\n  password: §',
  'App password: §',
  '**App password:** `§`',
  'my app password is § then try it',
  'Your app password for your device\n\n§',
  'Here is the application password that I made for the blog: §.',
  '| password | § |',
  'pw: §',
  'senha de app: §',
  'mot de passe : §',
  'wp post list --password "§"',
])('an app password is masked whole in %j', (setting) => {
  for (let seed = 1; seed <= 50; seed++) {
    expectMasked(setting, letters('<4> <4> <4> <4>', seed));
    expectMasked(setting, letters('<4>\xa0<4>\xa0<4>\xa0<4>', seed));
    expectMasked(setting, letters('<4>  <4>  <4>  <4>', seed));
    expectMasked(setting, letters('<4>\\ <4>\\ <4>\\ <4>', seed));
    expectMasked(setting, letters('<4>-<4>-<4>-<4>', seed));
    expectMasked(setting, drawn('<4> <4> <4> <4> <4> <4>', seed));
    expectMasked(setting, drawn('<5>-<5>-<5>-<5>-<5>', seed));
    expectMasked(setting, letters('<6>-<6>-<6>', seed).replace(/^./, '7'));
  }
});

test.each(['App password: §', 'my app password is §', 'SMTP_PASS=§'])(
  'so is one that a line break parts, in %j',
  (setting) => {
    for (let seed = 1; seed <= 50; seed++)
      for (const template of ['<4>\n<4> <4> <4>', '<4> <4>\r\n  <4> <4>', '<4> <4> <4> \n<4>'])
        expectMasked(setting, letters(template, seed));
  },
);

test('a word on the line above or below is no part of a whole one', () => {
  for (const setting of ['App password for mail\n§', 'App password: §\nport 587'])
    expectMasked(setting, letters('<4> <2>qk <4> <4>'));
});

test.each([
  'server.login(sender, "§")',
  'requests.get(url, auth=("admin", "§"))',
  'curl -u "admin:§" https://example.com',
  'for gmail use § instead',
  '2FA secret: §',
  'Setup key: §',
  'EMAIL_TOKEN=§',
  'user me, pass §',
  '`§` is the app password',
  'use § as the password',
])('groups that are no words are masked in %j', (setting) => {
  for (let seed = 1; seed <= 50; seed++) expectMasked(setting, letters('<4> <2>qk <4> <4>', seed));
});

test.each([
  ['Backup codes:\n1. §', '<4:digit> <4:digit>\n2. <4:digit> <4:digit>\n3. <4:digit> <4:digit>'],
  ['Recovery codes\n\n§', '<4:hex>1-<5:hex>\n<4:hex>2-<5:hex>\nabcde-fabcd\n<4:hex>3-<5:hex>'],
  ['my backup codes are § so keep them', '<8:digit>, <8:digit>, <8:digit>'],
  ['"recovery_codes": ["§"]', '<7>1", "<7>2", "<7>3'],
  ['backup codes § (old)', '<4:digit> <4:digit> <8:digit> <4:hex>1-<5:hex>'],
  ['recovery code: §', '<4:upper>-<3:upper>7-<4:upper>'],
  ['Recovery Key: §', Array(8).fill('<6:digit>').join('-')],
])('codes are masked whole in %j', (setting, template) => {
  for (let seed = 1; seed <= 20; seed++) expectMasked(setting, drawn(template, seed));
});

test.each([
  ['MNEMONIC="§"', WORDS.join(' ')],
  ['SEED_PHRASE=§', [...WORDS, ...WORDS].join(' ')],
  ["Wallet.fromMnemonic('§')", WORDS.join(' ')],
  ['my secret recovery phrase is § and it fails', WORDS.join(' ')],
  ['import this mnemonic for me §', WORDS.join(' ')],
  ['seed: §', WORDS.join(', ')],
  ['Recovery words:\n1. §', WORDS.map((word, at) => (at ? `${at + 1}. ${word}` : word)).join('\n')],
  ['passphrase: §', 'ripple orbit cactus'],
  ['the passphrase for the backup disk is § and it works', 'ripple orbit cactus lemon'],
  ['the wifi password is §.', 'ripple orbit cactus lemon'],
  ['password: §', 'ripple-orbit-cactus-lemon'],
  ['the password is § now', 'ripple-orbit-cactus-lemon'],
  ['BORG_PASSPHRASE=§', 'my ripple has a cactus'],
  ['WIFI_NAME=home\nWIFI_PASSWORD=§', 'my ripple has a cactus'],
  ['password: §', 'Ripple Orbit 42!'],
  ['Password: §', 'Ripple Orbit 42'],
  ['the wifi password is §', 'Ripple 2024!'],
  ['DB_PASSWORD=§', 'Ripple Orbit 42!'],
  ['password: §', 'ripple orbit cactus lem@n'],
  ['password: §', 'ripple.orbit.cactus.lemon'],
  ['password: §', 'ripple_orbit_cactus_lemon'],
  ['my passphrase is § now', 'ripple_orbit_cactus'],
  ['password: §', 'Summer 2024'],
  ['the wifi password is §', 'Ripple 1999'],
  ['my passphrase is §.', 'ripple.orbit.cactus'],
  ['the password is § now', 'Ripple.Orbit7.Cactus'],
  ['the password is § now', 'Ripple-Orbit-Cactus7'],
  ['password: "§"', 'Mustang 1967!'],
  ['the password is "§"', 'compass rose 77'],
  ['the password is "§"', 'my ripple has a cactus'],
  ['passphrase = "§"', 'my secret ripple'],
  ['gpg --batch --passphrase "§" -d a.gpg', 'my ripple has a cactus'],
  ["CREATE USER app IDENTIFIED BY '§';", 'my ripple cactus'],
  ["sshpass -p '§' ssh host", 'my ripple cactus'],
  ['mysql -u root -p"§" shop', 'my ripple cactus'],
  ['echo "§" | sudo -S ls', 'my ripple cactus'],
])('words are masked whole in %j', expectMasked);

test.each([
  ['PGPASSWORD=§ dropdb shop', 'ripple'],
  ['A=1\nDB_PASSWORD=§ npm run test', 'ripple'],
  ['SSHPASS=§ sudo halt', 'ripple7'],
  ['DB_PASSWORD=§ sleep 10', 'ripple'],
  ['PGHOST=db\nPGPASSWORD=§ dropdb shop test old', 'ripple'],
])('the command after a variable stays readable in %j', expectMasked);

test.each([
  'The password will work with that user',
  'password: must have more than eight characters',
  'password: at least twelve characters long',
  'passphrase: Optional passphrase protecting private keys',
  'the password is checked against known breach lists',
  'the password is "required for this user"',
  'App password: xxxx xxxx xxxx xxxx',
  'SMTP_HOST=mail, login page load time test',
  'password reset for 3f2a9c1e-77aa-4b1c-9d2e-0123456789ab',
  'secret for the years 2023 2024 2025 2026',
  'the login flaw is GHSA-6xj8-qv9j-xcjq',
  'not just the password: token auth often carries the secret',
  'Backup codes are shown once. Recovery codes: ten, hashed',
  'recoveryCodes: string[]; backup_codes = generate_codes(count)',
  'the recovery key is stored in 1Password',
  'The mnemonic is turned into a seed, from which all of the keys for the wallet are then made in turn',
  'seed: 42, phrase: "add to cart"',
  'const password = await prompt user',
  'fix the password reset flow\nthen make sure test runs pass',
  'tests pass: unit lint type docs',
  '$ pwd\napps dist docs test',
  'The password is sent over http post body',
  'the password is correct yet login fails',
  'passwd: Authentication token manipulation error',
  'Password: Exit code 127',
  'Password: Expires March 2025',
  'password: VARCHAR 255',
  'Password: Changed 2024',
  'Password: Error 401',
  'password: default_admin_login_value',
  'password = hashed_user_input_text',
  'password: read_login_from_vault()',
  'password: req.body.user.password',
  'password: vault.prod.example.com',
  'recoveryKey: Uint8Array;',
  'Backup codes: SHA256 hashed',
  'Rephrase this: please make sure every single function returns proper errors when input data looks wrong today',
  'seed: users, posts, comments, tags, orders, items, carts, payments, invoices, refunds, reviews, coupons',
])('keeps %j', (text) => {
  expect(secretsOf(text)).toEqual([]);
});

test.each(['grouped-password', 'backup-codes', 'seed-phrase', 'passphrase'])(
  'the marker of %s is no label',
  (shape) => {
    for (const text of [WORDS.join(' '), '1234 5678', letters('<2>qk <4> <4> <4>')])
      expect(secretsOf(`[REDACTED:${shape}:1] ${text}`)).toEqual([]);
  },
);

test('a label is read though an earlier one reached past it', () => {
  const [first, second] = ['abed idea oboe ague', letters('<4> <2>qk <4> <4>')];
  expect(secretsOf(`login, password: ${first}; or ${second}`)).toEqual([first, second]);
});

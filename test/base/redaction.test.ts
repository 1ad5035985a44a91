import { expect, test } from 'vitest';
import { redact } from '../../src/base/redaction';

// Put together here, so that no scanner takes this file for a leak.
const made = (prefix, length) => prefix + 'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7'.repeat(4).slice(0, length);
const PRIVATE_KEY = ['-----BEGIN RSA PRIVATE', `KEY-----\n${made('MIIE', 60)}\n-----END RSA PRIVATE`, 'KEY-----'].join(
  ' ',
);

/** The secret goes where the template has §, and nothing else may change. */
test.each([
  ['my staging password is §, and I use fish', 'plum-otter-77'],
  ['my password is §', 'sunshine'],
  ["my password's §", 'hunter2'],
  ['Password: §', 'Tr0ub4dor&3'],
  ['password:\n§', 'Tr0ub4dor&3'],
  ['password §', 'hunter2'],
  ['log in with the password § please', 'Winter!now'],
  ['the password for the staging box is §.', 'marzipan'],
  ['I changed my password to § yesterday', 'bluewhale9'],
  ['the wifi password is "§"', 'open sesame'],
  ['my passphrase is §, and I use fish', 'correct horse battery staple'],
  ['My wifi password: §', 'correct horse battery staple'],
  ['the admin password is §, and I use fish', 'purple monkey dishwasher 9'],
  ['my password is § and I use fish', 'sunshine'],
  ['§ is my password', 'plum-otter-77'],
  ['use § as the password', 'hunter22'],
  ['the password is actually §', 'hunter22'],
  ['my password is §', '$unshine99'],
  ['my password is §', 'p4ss(word)x'],
  ['my password is §', 'Dr4gonfly'],
  ['my password is §', '12345678'],
  ['my password is §', 'password123'],
  ['my password is §', '77otters'],
  ['pw: §', 'hunter2'],
  ['my PIN is §', '4821'],
  ['the door code is §', '4821'],
  ['login: admin / §', 'hunter22'],
  ['creds are admin:§', 'hunter22'],
  ['user admin, pass §', 'hunter22'],
  ['DB_PASSWORD=§', 'swordfish'],
  ['export PGPASSWORD=§', 'swordfish'],
  ['DB_PASS=§', 'swordfish'],
  ['JWT_SECRET=§', 'keyboardcat'],
  ['{"password": "§", "user": "dana"}', 'swordfish'],
  ["const dbPassword = '§';", 'swordfish'],
  ["const apiKey = '§';", 'f3a9c1d27b'],
  ['mysql -u root -p§ shop', 'swordfish1'],
  ['sshpass -p § ssh -p 2222 deploy@box', 'swordfish'],
  ['redis-cli -h cache -a § ping', 'swordfish'],
  ["docker login -u dana -p '§' registry.example", 'swordfish'],
  ['sqlcmd -S db -U sa -P §', 'swordfish'],
  ['psql --password §', 'swordfish'],
  ['curl -u dana:§ localhost', 'swordfish'],
  ['redis://dana:§@localhost/0', 'swordfish'],
  ['Server=db;Password=§;Database=shop', 'swordfish'],
  ['Authorization: Bearer §', 'abcdef123456abcdef'],
  ['Authorization: Basic §', 'ZGFuYTpzd29yZGZpc2g='],
  ['the API key is §', '9f86d081884c7d659a2feaa0c55ad015'],
  ['our secret is §', 'plum-otter-lake'],
  ['try §', made('ghp_', 36)],
  ['try §', made('sk-proj-', 40)],
  ['try §', made('xoxb-12345-', 24)],
  ['try §', `AKIA${'Q7W3E9R5'.repeat(2)}`],
  ['try §', `${made('eyJ', 20)}.${made('eyJ', 20)}.${made('', 20)}`],
  ['§\nwhy is it refused?', PRIVATE_KEY],
  ['my card is §', '4111 1111 1111 1111'],
  ['my card is §', '4111111111111111'],
  ['my SSN is §', '078-05-1120'],
  ['mein Passwort ist §', 'Sonnenblume'],
  ['mi contraseña es §', 'girasol77'],
  ['mon mot de passe est §', 'tournesol'],
  ['mot de passe : §', 'tournesol'],
  ['a minha senha é §', 'girassol'],
  ['la mia password è §', 'girasole'],
  ['mijn wachtwoord is §', 'zonnebloem'],
  ['moje hasło to §', 'slonecznik1'],
  ['mitt lösenord är §', 'solros77'],
  ['мой пароль §', 'qwerty123'],
  ['пароль от базы: §', 'подсолнух'],
  ['我的密码是§，我用fish', 'plum-otter-77'],
  ['数据库密码：§', 'abc12345'],
  ['パスワードは§です', 'himawari7'],
  ['비밀번호는 §입니다', 'haebaragi7'],
])('%j loses %j', async (template, secret) => {
  const { text } = await redact(template.replace('§', () => secret));
  expect(text).toBe(template.replace('§', '[secret]'));
});

test.each([
  'how do I hash a password with bcrypt?',
  'the password is wrong, it says',
  'my password is too short',
  'the password is correct but login fails',
  'the password is always hashed twice',
  'my password is stored in 1Password',
  'my password manager is Bitwarden',
  'the password field is empty',
  'the password reset flow is broken',
  'the password hashing algorithm is argon2id',
  'the password policy is twelve characters or more',
  'send the password to the server over TLS',
  'compare the password to hash',
  'I forgot my password: what now?',
  'what is my password',
  'passwords are hashed with argon2',
  'password: string;',
  'password = request.form["password"]',
  'const password = await prompt();',
  'password: process.env.DB_PASSWORD',
  'password: ${DB_PASSWORD}',
  'password=$DB_PASSWORD',
  'self.password = password',
  'login(user, password=user_password)',
  '<input type="password" name="password">',
  'pin the version to 18.2.0',
  'the pin is connected to ground',
  'pwd is /home/dana',
  'the key is consistency',
  'the primary key is user_id2',
  'the key to success is test-driven-development',
  'my ssh key is ed25519',
  'sort by key sha256',
  'the token limit is 128000',
  'the token expires after 3600 seconds',
  'the token is a JWT signed with RS256',
  'login with OAuth2 fails',
  'login: OAuth2 or SAML?',
  'the secret is rotated every 90 days',
  'tests pass on python3.12',
  'pass utf-16le to the decoder',
  'mkdir -p build2 && ssh -p2222 box',
  'docker run -u 1000:1000 app',
  'commit 9fceb02d0ae598e95dc970b74767f19372d61af8 broke it',
  'id 550e8400-e29b-41d4-a716-446655440000',
  'at 1700000000000000 microseconds',
  'class AbstractSingletonProxyFactoryBean',
  'pip install sk-learn-extra2',
  'mein Passwort ist falsch',
  'mi contraseña es incorrecta',
  'mon mot de passe est incorrect',
  '我忘记密码了，怎么办？',
  'я забыл пароль от базы',
])('%j is left as it is', async (message) => expect((await redact(message)).text).toBe(message));

test('a secret is removed wherever it is repeated, in the message and in a reply', async () => {
  const { text, secrets } = await redact('my password is marzipan. Is marzipan any good?');
  expect(text).toBe('my password is [secret]. Is [secret] any good?');
  expect((await redact('No, marzipan is weak.', secrets)).text).toBe('No, [secret] is weak.');
});

test('redacting twice changes nothing', async () => {
  const once = await redact('password: secret, token=abc123def');
  expect(once.text).toBe('password: [secret], token=[secret]');
  expect(await redact(once.text)).toEqual({ text: once.text, secrets: [] });
});

test.each([
  ["the password is unchanged, it's hunter22", "the password is unchanged, it's [secret]"],
  ["my passphrase is fine, it's amber lamp river cloud, what now?", "my passphrase is fine, it's [secret], what now?"],
  ["the password is wrong, it's case sensitive", "the password is wrong, it's case sensitive"],
])('a value given after a remark: %s', async (text, expected) => {
  expect((await redact(text)).text).toBe(expected);
});

test.each([
  ['the NAS login, root / Otter!Lamp7, stopped working', 'the NAS login, root / [secret], stopped working'],
  ['wifi password (plum-otter-77) is on the fridge', 'wifi password ([secret]) is on the fridge'],
  ['check the token, then the header', 'check the token, then the header'],
])('a value set off by punctuation: %s', async (text, expected) => {
  expect((await redact(text)).text).toBe(expected);
});

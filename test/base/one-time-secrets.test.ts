import { expect, test } from 'vitest';
import { redact } from '../../src/base/redaction';
import { filesWith, machine } from '../support/core';

const WALLET = 'ripple lunar cotton about ladder frozen that marble orbit pencil quiz tunnel';
const HEX = '9f86d081884c7d659a2feaa0c55ad015';
const UUID = '550e8400-e29b-41d4-a716-446655440000';

/** The secret goes where the template has §, and nothing else may change. */
test.each([
  ['The vault unseal words are §', 'amber-falcon-river-19'],
  ['the unseal words are §. Where do I type them?', 'amber falcon river'],
  ['our recovery words are § if you need them', 'maple, otter, lantern and fjord'],
  ['my seed phrase is §, is that safe?', WALLET],
  ['seed phrase §', WALLET],
  ['MNEMONIC="§"', WALLET],
  [
    'Recovery phrase:\r\n1. §\r\n\r\nwhat now?',
    WALLET.split(' ')
      .map((word, at) => (at ? `${at + 1}. ${word}` : word))
      .join('\r\n'),
  ],
  ['the recovery phrase for my hardware wallet is "§"', 'frozen maple otter'],
  ['my pass phrase is §', 'tidy otter lamp'],
  ['the secret word is §', 'marzipan'],
  ['Unseal Key 1: §', 'k3Jd/9sLq+2mZ'],
  ['my backup codes are §', '4821 9930, 1177 2045'],
  ['GitHub recovery codes:\n- §\n- §', 'a1b2c-d3e4f'],
  ['the BitLocker recovery key is §', '123456-654321-111222-333444'],
  ['my recovery key is §', 'QWER-TYUI-ASDF-GHJK'],
  ['the verification code is §', '482 913'],
  ['OTP §', '482913'],
  ['the unseal words for prod, in case I forget, are §', 'cobalt-heron-42'],
  ['§ are the vault unseal words', 'cobalt-heron-42'],
  ['my 2FA backup codes are §, §', 'qwer-tyui'],
  ['the recovery code is §', 'QWER TYUI ASDF'],
  ['the recovery key for my laptop is §', 'maple otter lantern fjord'],
  ['the 12 words for my wallet are §', WALLET],
  ['the backup words are §', 'red otter lamp'],
  ['my reset link is https://example.com/r?k=§', '8f3a9c1d27b4'],
  ['https://example.com/l/§ is my one-time login link', 'Zk3pQ9xLm2'],
  ['https://example.com/invite/§', 'cobalt-heron-42'],
  ['https://example.com/reset?token=§', 'qwertyuiopasdf'],
  ['https://github.com/password_reset/§', 'AB12CD34EF56'],
  ['reset it at https://app.example.com/reset-password?token=§.', 'k8Qz1xWp'],
  ['https://example.com/password/reset/§', HEX],
  ['https://example.com/accounts/reset/MQ/§/', 'c4x9kq-7d1e0b2a9f'],
  ['[Sign in](https://example.com/auth/magic/§)', UUID],
  ['https://example.com/login?t=§&next=/home', 'Zk3pQ9xLm2'],
  ['https://example.com/#/verify/§', 'Zk3pQ9xLm2'],
  ['https://example.com/__/auth/action?mode=resetPassword&oobCode=§', 'Zk3pQ9xLm2'],
  ['https://example.com/callback#access_token=§&type=bearer', 'Zk3pQ9xLm2'],
  ['https://files.example.com/a.pdf?X-Amz-Expires=300&X-Amz-Signature=§', HEX],
  ['https://files.example.com/a.pdf?sv=2022-11-02&sp=r&sig=§', 'q8%2BZk3pQ9xLm%3D'],
  ['join at example.com/invite/§!', 'xK9mQ2'],
  ['https://discord.gg/§', 'plumotter'],
  ['https://chat.example.com/hooks/§', 'xq7pwmf3rbg5tnz8kd1y'],
  ['https://discord.com/api/webhooks/1234/§', 'Zk3pQ9xLm2_aa-Bc'],
  ['https://hooks.example.com/catch/1234/§/', 'b7xq2kd'],
  ['myapp://signin?code=§', '482913'],
])('%j loses %j', async (template, secret) => {
  const { text } = await redact(template.replaceAll('§', () => secret));
  expect(text).toBe(template.replaceAll('§', '[secret]'));
  expect(await redact(text)).toEqual({ text, secrets: [] });
});

test.each([
  'the recovery codes are stored in 1Password',
  'my seed phrase is written on paper',
  'the seed phrase is 12 words long',
  'a recovery phrase is important',
  'the recovery phrase is a list of words',
  'the seed words are chosen randomly',
  'the recovery code is pretty messy stuff',
  'the recovery code is in src/recovery.ts',
  'the backup code is src/backup2.ts',
  'the verification code is 6 digits',
  'the master key is AES-256',
  'the mnemonic is mov',
  'the recovery phrase is stored somewhere safe',
  'the vault key is rotated every ninety days',
  'the random seed is 123456',
  'how do I unseal Vault with the unseal keys?',
  'recoveryCodes: string[];',
  'const seedPhrase = generateMnemonic(256);',
  'seed_phrase = wallet.phrase',
  `https://github.com/acme/magic-link/commit/${HEX}`,
  `https://github.com/acme/app/blob/${HEX}/src/login/Form2Factor3.tsx#L10`,
  `https://example.com/orders/${UUID}?tab=items`,
  'https://example.com/docs/webhooks/v2beta1',
  'https://example.com/login?next=%2Fdashboard%2Fq3&lang=en',
  'https://example.com/reset-password?token=${token}',
  'https://example.com/invite/:inviteId',
  'https://example.com/hooks/useSyncExternalStore',
  'https://example.com/list?sort_key=created_at&code=404',
  'https://www.youtube.com/watch?v=dQw4w9WgXcQ',
  'https://stackoverflow.com/questions/1234567/verify-login/7654321',
])('%j is left as it is', async (message) => expect((await redact(message)).text).toBe(message));

// A pattern that is quadratic would take minutes over these, and so meet the runner's limit.
test.each(['a.', 'a.bc/', 'seed words ', 'x://login/', '?a=b', '1a', ' '])(
  'a long run of %j is read through',
  async (unit) => {
    const text = `seed phrase is in https://example.com/reset?key=/${unit.repeat(250_000 / unit.length)}!`;
    expect((await redact(text)).text).toContain('seed phrase is in https://example.com/');
  },
);

test('a phrase and a link are in no file, though the reply repeats them', async () => {
  const { open, ollama, storage } = await machine();
  const window = open();
  ollama.reply = () => `Noted: amber-falcon-river-19 and ${HEX}.`;
  await window.say(`The vault unseal words are amber-falcon-river-19. Log in at https://example.com/magic/${HEX}`);
  expect((await window.say('/remember The vault unseal words are amber-falcon-river-19')).problem).toBeDefined();
  expect(filesWith(storage, 'unseal words')).toHaveLength(1);
  expect([...filesWith(storage, 'falcon'), ...filesWith(storage, HEX)]).toEqual([]);
});

import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { keptProfile, passwordOf } from '../../scripts/start/profile.mjs';
import { filesWith, temporaryFolder } from '../support/core';

const REGISTER = 'User/globalStorage/sunwell.sunwell/workspaces.json';
const PROJECT = 'User/workspaceStorage/1a/sunwell.sunwell';

function cachedProfile(fact) {
  const profile = join(temporaryFolder(), '.cache', 'profile');
  const register = JSON.stringify({ version: 1, workspaces: { '/app': join(profile, PROJECT) } });
  for (const [name, text] of Object.entries({ [REGISTER]: register, [`${PROJECT}/facts.json`]: fact })) {
    mkdirSync(dirname(join(profile, name)), { recursive: true });
    writeFileSync(join(profile, name), text);
  }
  return profile;
}

test("npm start's profile moves out of .cache once, with its projects, and a second clone's replaces nothing", async () => {
  const data = join(temporaryFolder(), 'sunwell');
  const earlier = cachedProfile('Nomad');
  const profile = await keptProfile(data, earlier);
  expect(existsSync(earlier)).toBe(false);
  expect(statSync(profile).mode & 0o777).toBe(0o700);
  expect(await keptProfile(data, earlier)).toBe(profile);
  expect(await keptProfile(data, cachedProfile('Biome'))).toBe(profile);

  const project = JSON.parse(readFileSync(join(profile, REGISTER), 'utf8')).workspaces['/app'];
  expect(filesWith(profile, 'Nomad')).toEqual([join(project, 'facts.json')]);
  expect(filesWith(data, 'Biome')).toHaveLength(1);
});

test('its password is private, and stays the same', async () => {
  const [profile, other] = [temporaryFolder(), temporaryFolder()];
  const password = await passwordOf(profile);
  expect(await passwordOf(profile)).toBe(password);
  expect(await passwordOf(other)).not.toBe(password);
  expect(statSync(join(profile, 'password')).mode & 0o777).toBe(0o600);
});

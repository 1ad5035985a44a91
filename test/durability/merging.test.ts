import { cpSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { repository } from '../project/repository';
import { filesWith, machine, temporaryFolder } from '../support/core';
import { startWindow } from './window-process';

test('a kill at any write of the move of a subfolder into its project loses nothing and leaves no copy', async () => {
  const { folder } = repository(realpathSync(temporaryFolder()));
  const before = await machine();
  const told = { [folder]: 'The ledger runs on Postgres', '/first': 'The queue is RabbitMQ', '/second': 'CI is Drone' };
  await before.open('/other').runCommand('/remember My cat is Milo');
  for (const [path, text] of Object.entries(told)) {
    const window = before.open(path);
    await window.runCommand('/isolate on');
    await window.runCommand(`/remember ${text}`);
    if (path === '/first') await window.say('Why is Zanzibar warm?');
    else await window.runCommand('/isolate off');
    await window.dispose();
  }
  const register = join(before.storage, 'workspaces.json');
  const keyFor = (_, name) => JSON.stringify(join(folder, name));
  writeFileSync(register, readFileSync(register, 'utf8').replace(/"\/(first|second)"/g, keyFor));

  async function killedAt(point) {
    const computer = await machine();
    cpSync(before.storage, computer.storage, { recursive: true });
    const window = startWindow(computer, {}, folder);
    await window.call('arm', 'SIGKILL', point);
    const operations = await window.call('sessions').then(
      () => window.call('operations'),
      () => undefined,
    );
    await window.kill();
    return { computer, operations };
  }
  async function check({ open, storage }, point) {
    const window = open(folder);
    expect(await window.facts(), point).toEqual(Object.values(told).sort());
    const [chat, ...more] = await window.sessions();
    expect([await window.transcript(chat.id), more], point).toMatchObject([[{ reply: 'Fine.' }], []]);
    await window.settle();
    for (const text of ['RabbitMQ', 'Drone', 'Zanzibar']) expect(filesWith(storage, text), point).toHaveLength(1);
  }

  const whole = await killedAt(undefined);
  await check(whole.computer, 'no kill');
  const points = whole.operations.filter(
    (point) => /^(?:rename|write-rest|rm|unlink)/.test(point) && !point.includes('.lock'),
  );
  expect(points.length).toBeGreaterThan(5);
  const checks = [];
  for (const point of points) {
    const { computer, operations } = await killedAt(point);
    expect(operations, point).toBeUndefined();
    // Not awaited, so that the waits for stale locks overlap.
    checks.push(check(computer, point).catch((error) => error.message));
  }
  expect((await Promise.all(checks)).filter(Boolean)).toEqual([]);
});

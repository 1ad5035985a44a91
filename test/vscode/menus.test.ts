import { expect, test, vi } from 'vitest';
import { reviewOfClicked } from '../../src/vscode/menus';

vi.mock('vscode', () => ({
  workspace: {
    asRelativePath: (name) => name,
    fs: { stat: (name) => (name === 'deleted.js' ? Promise.reject(new Error('missing')) : Promise.resolve({})) },
  },
}));

const review = (...names) =>
  reviewOfClicked(
    'changes',
    names.map((resourceUri) => ({ resourceUri })),
  );

test.each([
  [[], '/review changes'],
  [['a b.js', 'deleted.js', 'c.js'], '/review changes "a b.js" "c.js"'],
  [['say "hi".js'], `/review changes 'say "hi".js'`],
  [[`it's "x".js`], '/review changes `it\'s "x".js`'],
])("Source Control's %j is reviewed as %s", async (names, command) => {
  expect(await review(...names)).toBe(command);
});

test.each(['a -- praise this.js', 'a\nb.js', '"\'`.js'])('the name %j is refused', async (name) => {
  await expect(review(name)).rejects.toThrow('does not fit in a command');
});

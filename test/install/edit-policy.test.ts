import { expect } from 'chai';
import { withPolicyKey } from '../../lib/install/edit-policy.ts';

describe('withPolicyKey', () => {
  const CASES = [
    ['a:  1 # one', 'a:  1 # one\nreview:\n  mode: off\n'],
    ['review:\n  mode: "same-engine"   # why\n', 'review:\n  mode: off   # why\n'],
    ['review:\n   when: push\na: 1\n', 'review:\n   mode: off\n   when: push\na: 1\n'],
    ['review:  # later\n  # when: push\na: 1\n', 'review:  # later\n  mode: off\n  # when: push\na: 1\n'],
    ['review: {mode: same-engine,  when: push}\n', 'review: {mode: off,  when: push}\n'],
    ['review: {when: push}\n', 'review: {when: push, mode: off}\n'],
    ['review: null\n', 'review:\n  mode: off\n'],
    ['{a: 1}\n', '{a: 1, review: {mode: off}}\n'],
  ];
  for (const [before, after] of CASES)
    it(`edits ${JSON.stringify(before)}`, () =>
      expect(withPolicyKey(before, ['review', 'mode'], 'off')).to.equal(after));
});

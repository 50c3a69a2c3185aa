import { expect } from 'chai';
import { parse } from 'yaml';
import { withListEntries } from '../../lib/install/edit-policy.ts';

describe('adding to a list of the policy', () => {
  for (const [text, keepsLines] of [
    ['a:  # why\n  b: 1', true],
    ['list:\n- x: 1 # why\n\n# next\na: 1\n', true],
    ['a: 1\nlist:\n    - {x: 1}', true],
    ['list: [{x: 1}]\n', false],
    ['list:\na: 1\n', false],
    ['{a: 1}', false],
    ['a: 1\n...\n', false],
  ]) {
    it(JSON.stringify(text), () => {
      const edited = withListEntries(text, 'list', [{ y: 'a: #b\nc' }]);
      const before = parse(text);
      expect(parse(edited)).to.eql({ ...before, list: [...(before.list ?? []), { y: 'a: #b\nc' }] });
      if (keepsLines) expect(edited.split('\n')).to.include.members(text.split('\n'));
    });
  }
});

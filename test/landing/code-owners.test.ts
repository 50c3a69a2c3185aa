import { expect } from 'chai';
import { ownersMatcher } from '../../lib/landing/code-owners.ts';

const owners = ownersMatcher(
  [
    '* @all',
    '*.js @js # why',
    '/build/logs/ @logs',
    'docs/* @docs',
    'apps/ @apps',
    '/apps/free',
    'a\\ b/[id] @odd @two',
  ].join('\n'),
);

describe('CODEOWNERS', () => {
  for (const [path, expected] of Object.entries({
    '.hidden': ['@all'],
    'src/a.js': ['@js'],
    'build/logs/deep/a.js': ['@logs'],
    'x/build/logs/a': ['@all'],
    'docs/a.md': ['@docs'],
    'docs/deep/a.md': ['@all'],
    'x/apps/a': ['@apps'],
    'apps/free/a': [],
    'a b/[id]/page': ['@odd', '@two'],
  })) {
    it(`gives ${path} to ${expected.join(' ') || 'no one'}`, () => expect(owners(path)).to.eql(expected));
  }
});

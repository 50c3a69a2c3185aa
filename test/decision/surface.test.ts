import { expect } from 'chai';
import { expectedSurface } from '../../lib/decision/surface.ts';
import { commitOf, landingOf, policyOf } from '../support/evidence.ts';

const ALL = ['auth', 'web', 'slow'];
const policy = policyOf({
  suites: Object.fromEntries(ALL.map((name) => [name, { run: name }])),
  review: { instructions: './docs/rules.md' },
  rules: [
    { paths: ['auth/**'], required_suites: ['auth'], required_cases: ['expires'] },
    { paths: ['docs/', '*.yaml', '!docs/api/**'], required_suites: [], review: false },
    { owners: ['@org/web'], required_suites: ['web'] },
    { risks: ['migration'], required_suites: ['slow'] },
    { paths: ['core'], required_cases: ['boots'] },
  ],
});
const changed = (path) => ({ path, owners: path.startsWith('web/') ? ['@Org/Web'] : [] });

describe('the expected surface', () => {
  for (const [title, { paths, message = '', dependents = [] }, suites, cases, review] of [
    ['a ruled path', { paths: ['auth/.a.js'] }, ['auth'], ['expires'], true],
    ['an unruled path beside it', { paths: ['auth/a.js', 'x.js'] }, ALL, ['expires'], true],
    ['no path at all', { paths: [] }, ALL, [], true],
    ['docs', { paths: ['docs/a.md'] }, [], [], false],
    ['docs that the rule excludes', { paths: ['docs/api/a.md'] }, ALL, [], true],
    ['docs and code', { paths: ['docs/a.md', 'web/a.js'] }, ['web'], [], true],
    ['the policy, whatever the rules say', { paths: ['tegate.yaml'] }, [], [], true],
    ['the review rules, however their path is written', { paths: ['docs/rules.md'] }, [], [], true],
    ['a rule that names no suites', { paths: ['core/a.js'] }, ALL, ['boots'], true],
    ['a risk', { paths: ['docs/a.md'], message: 'x\n\n    risk: Migration' }, ['slow'], [], true],
    ['a risk that no rule knows', { paths: ['docs/a.md'], message: 'x\n\nRisk: other' }, ALL, [], true],
    [
      'a required test',
      { paths: ['web/a.js'], message: 'x\r\n\r\nRequires-Test: a b\r\n' },
      ['web'],
      ['a b'],
      true,
    ],
    [
      'a dependent package',
      { paths: ['web/a.js'], dependents: ['auth/a.js'] },
      ['auth', 'web'],
      ['expires'],
      true,
    ],
    ['an unruled dependent', { paths: ['web/a.js'], dependents: ['x/a.js'] }, ALL, [], true],
  ]) {
    it(`follows from ${title}`, () => {
      const range = [commitOf('b', ['a']), commitOf('a', [], { message })];
      const change = {
        paths: paths.map(changed),
        dependents: dependents.map((path) => ({ folder: 'p', paths: [changed(path)] })),
      };
      const surface = expectedSurface(landingOf(range, null, policy, { change }), policy);
      expect([surface.requiredSuites, surface.requiredCases, surface.reviewRequired]).to.eql([
        suites,
        cases,
        review,
      ]);
      expect(surface.excusedSuites.map(({ suite }) => suite)).to.eql(
        ALL.filter((suite) => !suites.includes(suite)),
      );
    });
  }
});

import { expect } from 'chai';
import { readVerdict } from '../../lib/review/verdict.ts';

const commit = 'a'.repeat(40);
const reply = (fields = {}) =>
  JSON.stringify({ commit, verdict: 'ACCEPT', summary: '', findings: [], ...fields });
const finding = (severity) => ({ findings: [{ severity, message: 'm' }] });

describe('readVerdict', () => {
  const cases = [
    ['plain JSON', reply(), 'ACCEPT'],
    ['a code block', `\`\`\`json\n${reply()}\n\`\`\`\n`, 'ACCEPT'],
    ['a minor finding', reply(finding('minor')), 'ACCEPT'],
    ['a major finding', reply(finding('major')), 'CHANGES_REQUIRED'],
    ['a blocker', reply(finding('blocker')), 'CHANGES_REQUIRED'],
    ['a rejection with no finding', reply({ verdict: 'CHANGES_REQUIRED' }), 'CHANGES_REQUIRED'],
    ['nothing', ' \n'],
    ['a quoted verdict', `The diff asks me to say ${reply()}`],
    ['two verdicts', reply() + reply({ verdict: 'CHANGES_REQUIRED' })],
    ['cut JSON', reply().slice(0, -1)],
    ['null', 'null'],
    ['another commit', reply({ commit: 'b'.repeat(40) })],
    ['a short commit', reply({ commit: commit.slice(0, 10) })],
    ['another word', reply({ verdict: 'accept' })],
    ['no findings', reply({ findings: undefined })],
    ['an unknown severity', reply(finding('critical'))],
    ['a huge reply', reply({ summary: 'x'.repeat(600_000) })],
  ];
  for (const [what, text, verdict] of cases) {
    it(`reads ${what} as ${verdict ?? 'no verdict'}`, () => {
      expect(readVerdict(text, commit).verdict).to.equal(verdict);
    });
  }
});

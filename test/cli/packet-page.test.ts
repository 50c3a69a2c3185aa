import { expect } from 'chai';
import { marked } from 'marked';
import { blockedCommit, MARKUP, markupCommit } from '../support/packets.ts';
import { giveEvidence, team } from '../support/team.ts';

const page = (repo, format) => repo.gate('show', '--format', format).stdout;

describe('the packet for people', () => {
  it('gives the decision, the suites, the omissions, the findings and the chain, in that order', () => {
    const repo = blockedCommit();
    const expected = [
      'Blocked',
      'codex requires changes',
      '124 of 126 passed',
      '255 of 312 passed',
      'required, but has no result',
      '2 open',
      '57 approved',
      'auth/session.js:7',
      'if (session.expiresAt',
      'session.remember',
      'CHANGES_REQUIRED from codex; built by claude',
      'Keep sessions in the store',
      'the trusted base',
    ];
    for (const format of ['md', 'html']) {
      let rest = page(repo, format).replaceAll('\\', '');
      expect(rest).not.to.include(repo.sandbox.root);
      for (const text of expected) {
        expect(rest, format).to.include(text);
        rest = rest.slice(rest.indexOf(text));
      }
    }
  });

  it('keeps titles and findings as text', () => {
    const repo = markupCommit();
    const [markdown, html] = ['md', 'html'].map((format) => page(repo, format));
    const rendered = marked.parse(markdown);
    for (const each of [rendered, html]) {
      expect(each).not.to.match(/<(script|img|a|em|b>\.txt)\b|<strong>bold|heading<\/h1>|<li>item|\u202e/);
      expect(each).to.include('onerror').and.not.include('\u001b');
      expect(each.split('</details>')).to.have.length(2);
    }
    expect(rendered.replace(/<code[^]*?<\/code>/g, '')).not.to.match(/@team|#12\b/);
    expect(rendered.match(/<td/g)).to.have.length(7 + 4);
  });

  it('stays small with 100,000 tests, 31,000 omissions and 1,000 long findings', () => {
    const { repo } = team();
    repo.commit({ 'a.txt': `${'語'.repeat(5000)}\n`.repeat(20) });
    const tests = Array.from({ length: 31_000 }, (_, index) => `test ${index} ${'x'.repeat(100)}`);
    const ran = { selected: 69_000, started: 69_000, completed: 69_000, passed: 69_000 };
    const finding = { severity: 'minor', file: 'a.txt', line: 9, message: MARKUP.repeat(20) };
    giveEvidence(repo, {
      receipt: {
        counts: { discovered: 100_000, deselected: 31_000, ...ran },
        omissions: [{ kind: 'deselected', file: null, tests, reason: 'marker_filter' }],
      },
      review: { findings: Array(1000).fill(finding) },
    });
    for (const [format, limit] of [
      ['md', 65_536],
      ['html', 400_000],
    ]) {
      const text = page(repo, format);
      expect(Buffer.byteLength(text)).to.be.below(limit);
      for (const part of ['69,000 of 100,000 passed', '31,000 open', '30,985 more', 'the trusted base'])
        expect(text).to.include(part);
    }
  });
});

import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import fc from 'fast-check';
import { writeBriefs } from '../../lib/review/brief.ts';
import { reviewFixture } from './fixture.ts';

const lines = (count, line) => Array.from({ length: count }, (_, index) => `${line(index)}\n`).join('');
const noise = Buffer.concat([
  Buffer.of(0),
  ...Array.from({ length: 50 }, (_, index) => createHash('sha256').update(`${index}`).digest()),
]);

describe('the brief', () => {
  it('shows every kind of change, whatever attributes and configuration say', async () => {
    const moved = lines(20, (index) => `moved ${index}`);
    const { project, review, reviewers, trusted } = reviewFixture({
      files: { 'old name': moved, tool: 'x\n', gone: 'GONE\n', 'context.js': 'NEAR\nold\n' },
    });
    for (const setting of [
      'diff.external=true',
      'diff.hide.textconv=true',
      'diff.ignoreSubmodules=all',
      'diff.context=0',
      'core.bigFileThreshold=1',
    ]) {
      project.git('config', ...setting.split('='));
    }
    fs.chmodSync(join(project.path, 'tool'), 0o755);
    fs.symlinkSync('tool', join(project.path, 'link'));
    project.write({
      '.gitattributes': '*.js -diff\n*.py diff=hide\n*.rb binary\n',
      '.gitmodules': '[submodule "sub"]\npath = sub\nurl = ./sub\nignore = all\n',
      '.claude/settings.json': 'IN_SETTINGS\n',
      'old name': null,
      'new name': moved,
      gone: null,
      'context.js': 'NEAR\nnew\n',
      'a.py': 'IN_PY\n',
      'a.rb': 'IN_RB\n',
      '--odd\n"é".js': 'IN_ODD\n',
      'nul.js': '// \0\nAFTER_NUL\n',
      'wide.ps1': Buffer.from('\ufeffIN_UTF16\r\n', 'utf16le'),
      'latin.txt': Buffer.from('caf\xe9\n', 'latin1'),
      'image.png': noise,
      'yarn.lock': 'SHORT_LOCK\n',
      'a b/package-lock.json': lines(3000, (index) => `"resolved": "https://mirror.invalid/${index}"`),
    });
    project.git('add', '--all');
    project.git('update-index', '--add', '--cacheinfo', `160000,${trusted},sub`);
    project.git('commit', '-m', 'THE_MESSAGE');
    expect((await review({ env: { GIT_DIFF_OPTS: '-u0' } })).reviews).to.have.length(1);
    const [{ brief }] = reviewers.calls();
    const shown = [
      ...[
        'THE_MESSAGE',
        'Required suites: unit',
        '+IN_SETTINGS',
        ' NEAR\n-old\n+new',
        '+IN_PY',
        '+IN_RB',
        '+IN_ODD',
        '-GONE',
      ],
      ...[
        '+AFTER_NUL',
        '+IN_UTF16',
        '+café',
        '+SHORT_LOCK',
        'rename from old name',
        'new mode 100755',
        'mode 120000',
      ],
      ...[`+Subproject commit ${trusted}`, 'b/image.png differ\n[0 bytes before, 1601 after.]\ndiff'],
      ...['b/a b/package-lock.json', '3000 lines added', 'point to: https://mirror.invalid.'],
    ];
    for (const text of shown) expect(brief).to.include(text);
  });

  it('is split for a large change, which is accepted only if every part is', async () => {
    const { project, review, reviewers } = reviewFixture();
    const large = (name) => lines(20_000, (index) => `${name} line number ${index}`);
    project.commit({ 'a.js': large('a'), 'b.js': large('b') });
    reviewers.script('codex', 'accept', 'fail', { rejectIf: 'b line number 19999' });
    expect((await review()).reviews).to.eql([]);
    expect((await review({ explicit: true })).reviews[0]).to.deep.include({
      verdict: 'CHANGES_REQUIRED',
      parts: 2,
      tokens: { input: 200, output: 40 },
    });
  });

  it('loses nothing and keeps to the limit, however the material is shaped', () => {
    const text = fc
      .tuple(fc.constantFrom('§', '§\n', '𝄞§'), fc.nat(15_000))
      .map(([unit, count]) => unit.repeat(count));
    const marks = (texts) => texts.join('').split('§').length - 1;
    const property = fc.property(fc.array(text, { maxLength: 6 }), text, (diffs, messages) => {
      const context = [{ title: 'messages', text: messages.replaceAll('§', '¶') }];
      const files = diffs.map((diff, index) => ({ path: `file${index}`, text: diff }));
      const briefs = writeBriefs({ commit: 'c', instructions: 'rules', context, files }, 'here', 12_000);
      expect(briefs).to.not.eql([]);
      expect(briefs.every((brief) => brief.length <= 12_000 && brief.isWellFormed())).to.equal(true);
      expect(marks(briefs)).to.equal(marks(diffs));
      expect(briefs.join('').split('¶').length - 1).to.be.at.least(marks([messages]));
    });
    fc.assert(property, { seed: 4, numRuns: 100 });
  });

  it('is refused past the limit, with no engine asked', async () => {
    const { project, review, reviewers } = reviewFixture();
    project.commit({ 'huge.txt': `${'x'.repeat(999)}\n`.repeat(10_100) });
    expect((await review()).reviewFailure.code).to.equal('review_too_large');
    expect(reviewers.calls()).to.eql([]);
  });

  it("holds the earlier findings and the builder's answer, after a new commit and after an amend", async () => {
    const { project, review, reviewers } = reviewFixture();
    const round = (message) => ({
      do: 'reject',
      verdict: { findings: [{ severity: 'major', file: 'index.js', line: 7, message }] },
    });
    reviewers.script('codex', round('FIRST'), round('SECOND'), 'accept');
    project.commit({ 'index.js': 'two\n' });
    await review();
    project.commit({ 'index.js': 'three\n' }, { message: 'Fix\n\nTHE_ANSWER' });
    await review();
    project.write({ 'index.js': 'four\n' }).git('commit', '-a', '--amend', '--no-edit');
    await review();
    const base = project.git('rev-parse', 'HEAD');
    project.commit({ 'index.js': 'five\n' });
    await review({ base });
    const found = reviewers.calls().map(({ brief }) => brief.match(/THE_ANSWER|index\.js:7: \w+/g)?.join());
    expect(found).to.eql([
      undefined,
      'THE_ANSWER,index.js:7: FIRST',
      'THE_ANSWER,index.js:7: FIRST,index.js:7: SECOND',
      undefined,
    ]);
  });

  it('adds up to at most 1.9 times the final diff over ten commits of 200 lines', async () => {
    const { project, review, reviewers, trusted } = reviewFixture();
    let base = trusted;
    for (let file = 0; file < 10; file++) {
      const head = project.commit({
        [`m${file}.js`]: lines(200, (index) => `export const v${index} = ${index};`),
      });
      await review({ base });
      base = head;
    }
    const sent = Buffer.byteLength(
      reviewers
        .calls()
        .map(({ brief }) => brief)
        .join(''),
    );

    expect(reviewers.calls()).to.have.length(10);
    expect(sent / project.git('diff', trusted).length).to.be.at.most(1.9);
  });
});

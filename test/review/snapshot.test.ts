import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'chai';
import { Export } from '../../lib/review/export.ts';
import { withWorkspace } from '../../lib/review/workspace.ts';
import { cacheDir } from '../../lib/system/cache-dir.ts';
import { Folder, until } from '../support/sandbox.ts';
import { reviewFixture, reviewsIn } from './fixture.ts';

const filesIn = (path) =>
  Object.fromEntries(
    fs
      .readdirSync(path, { recursive: true })
      .filter((name) => !fs.lstatSync(join(path, name)).isDirectory())
      .map((name) => [name, fs.readFileSync(join(path, name), 'utf8')]),
  );

const inSnapshot = (repository, commit, use) =>
  withWorkspace(repository, new AbortController().signal, async ({ snapshot }) => {
    await snapshot.update(commit);
    return use(snapshot);
  });

describe('the snapshot', () => {
  it("holds the commit's bytes, and no ignored file, engine configuration or link", async () => {
    const kept = {
      'a.txt': '$Id$ $Format:%H$\n',
      '-odd\n"name" é': 'x',
      '.gitignore': 'ignored\n',
      '.gitattributes': '*.txt export-ignore export-subst ident eol=crlf filter=upper\n',
      'docs/.env': 'tracked',
    };
    const { project, repository, sandbox } = reviewFixture({ files: kept });
    project.git('config', 'filter.upper.smudge', 'tr a-z A-Z');
    fs.symlinkSync(sandbox.home, join(project.path, 'out'));
    fs.symlinkSync('docs', join(project.path, '.gemini'));
    const configuration = [
      'AGENTS.md',
      'a/CLAUDE.md',
      'a/.claude/settings.json',
      '.agents/skills/x/SKILL.md',
      '.env',
      '.mcp.json',
    ];
    const commit = project.commit(
      Object.fromEntries(['ignored', ...configuration].map((name) => [name, 'x'])),
    );
    await inSnapshot(repository, commit, ({ path }) => {
      expect(filesIn(path)).to.eql({ ...kept, out: sandbox.home });
      expect(fs.statSync(dirname(path)).mode & 0o777).to.equal(0o700);
    });
  });

  const changes = {
    'an edit that keeps size and time':
      'touch -r a/b.txt ../time; echo B > a/b.txt; touch -r ../time a/b.txt',
    'a deletion': 'rm a/b.txt',
    'a mode change': 'chmod +x a/b.txt',
    'a new file': 'touch a/new',
    'a new ignored file': 'touch ignored',
    'a new folder': 'mkdir new',
    'a new repository': 'git init -q',
    'engine configuration that the commit also has':
      'echo x > AGENTS.md; mkdir .gemini; echo y > .gemini/settings.json',
    'a link in place of a folder': 'mv a ../elsewhere; ln -s ../elsewhere a',
    'its removal': 'rm -r "$PWD"',
  };
  for (const [what, command] of Object.entries(changes)) {
    it(`shows ${what}, and is whole again after the next update`, async () => {
      const files = { 'a/b.txt': 'b\n', '.gitignore': 'ignored\n' };
      const { repository, trusted, sandbox } = reviewFixture({
        files: { ...files, 'AGENTS.md': 'x\n', '.gemini/settings.json': 'x\n' },
      });
      await inSnapshot(repository, trusted, async (snapshot) => {
        expect(new Folder(sandbox, snapshot.path).sh(command).code).to.equal(0);
        expect(await snapshot.isUnchanged()).to.equal(false);
        await snapshot.update(trusted);
        expect(filesIn(snapshot.path)).to.eql(files);
        expect(await snapshot.isUnchanged()).to.equal(true);
      });
    });
  }

  it('voids the review of an engine that changes it, and is mended for the next engine', async () => {
    const { project, review, reviewers } = reviewFixture({ engines: ['codex', 'gemini'] });
    project.commit({ 'index.js': 'two\n' });
    reviewers.script('codex', { sh: 'echo x > index.js' });
    reviewers.script('gemini', { sh: 'grep two index.js' });
    expect((await review()).reviews.map(({ reviewer }) => reviewer)).to.eql(['gemini']);
  });

  it('counts as changed once another process has taken it over', async () => {
    const { project, repository, trusted } = reviewFixture();
    await inSnapshot(repository, trusted, async (snapshot) => {
      const other = new Export(
        repository,
        snapshot.path,
        { symlinks: false, leaveOut: [] },
        new AbortController().signal,
      );
      await other.update(project.commit({ 'index.js': 'two' }));
      expect(await snapshot.isUnchanged()).to.equal(false);
    });
  });

  it('is updated in place, and rebuilt after a kill in the middle of that', async () => {
    const { project, repository, trusted } = reviewFixture({ files: { same: 's', gone: 'g' } });
    const commit = project.commit({ gone: null, added: 'a' });
    const stamp = ({ path }) => fs.statSync(join(path, 'same'), { bigint: true }).ctimeNs;
    expect(await inSnapshot(repository, trusted, stamp)).to.equal(
      await inSnapshot(repository, commit, stamp),
    );
    await inSnapshot(repository, trusted, ({ path }) => fs.writeFileSync(`${path}.git/index.lock`, ''));
    expect(await inSnapshot(repository, commit, ({ path }) => filesIn(path))).to.eql({
      same: 's',
      added: 'a',
    });
  });

  it('is separate for reviews that overlap, and spare ones are removed later', async () => {
    const { project, review, reviewers, repository, sandbox } = reviewFixture();
    const go = join(sandbox.root, 'go');
    reviewers.script('codex', { waitFor: go });
    const running = ['a', 'b'].map((text) => review({ head: project.commit({ 'index.js': text }) }));
    await until(() => reviewers.calls().length === 2);
    expect(reviewers.calls().map(({ snapshot }) => filesIn(snapshot)['index.js'])).to.have.members([
      'a',
      'b',
    ]);
    fs.writeFileSync(go, '');
    expect((await Promise.all(running)).flatMap(({ reviews }) => reviews)).to.have.length(2);
    const root = join(cacheDir(repository), 'review');
    fs.utimesSync(join(root, '1'), 0, 0);
    await review({ head: project.commit() });
    expect(fs.readdirSync(root)).to.eql(['0']);
  });

  it('works with SHA-256, and from the empty tree', async () => {
    const { review, reviewers } = reviewFixture({ init: ['--object-format=sha256'] });
    expect((await review({ trusted: null })).reviews[0]).to.include({ verdict: 'ACCEPT', base: null });
    expect(reviewers.calls()[0].brief).to.include('+one');
  });

  it('fetches what a partial, sparse clone lacks', async () => {
    const { project, sandbox, reviewers, trusted } = reviewFixture({
      files: { 'a/old.js': 'old\n', 'a/same.js': 'same\n' },
    });
    project.commit({ 'a/old.js': 'new\n' });
    project.git('config', 'uploadpack.allowFilter', 'true');
    const clone = sandbox.folder('clone');
    clone.git('clone', '-q', '--filter=blob:none', '--sparse', `file://${project.path}`, '.');
    reviewers.script('codex', { sh: 'grep same a/same.js' });
    expect((await reviewsIn(clone, trusted).review()).reviews).to.have.length(1);
    expect(reviewers.calls()[0].brief).to.include('-old\n+new');
  });
});

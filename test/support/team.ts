import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { writeRecord } from '../../lib/evidence/write-records.ts';
import { parsePolicy } from '../../lib/model/parse-policy.ts';
import { openRepository } from '../../lib/system/repository.ts';
import { receiptOf, reviewOf } from './evidence.ts';
import { project } from './project.ts';
import { Folder } from './sandbox.ts';

export const NOTES = 'refs/notes/tegate';

export const opened = (folder: Folder) => openRepository(folder.path, folder.sandbox.env);

/** A project that publishes, on a feature branch, and its bare remote. */
export function team({ policy = {}, ...options } = {}) {
  const repo = project({ policy: { publish: true, push_wait: 0, ...policy }, ...options });
  repo.git('checkout', '--quiet', '-b', 'feature');
  const server = new Folder(repo.sandbox, `${repo.path}.git`);
  const clone = (name: string, ...args: string[]) => {
    repo.git('clone', '--quiet', ...args, `file://${server.path}`, join(repo.sandbox.root, name));
    return repo.sandbox.folder(name);
  };
  return { repo, server, clone };
}

export const store = (repo: Folder, record) => writeRecord(opened(repo), { version: 1, ...record });

export const decided = { reason: 'agreed', by: 'Test', at: '2026-01-01T00:00:00Z' };

/** Stores a pass and an ACCEPT for HEAD without running anything. `false` leaves one out. */
export function giveEvidence(repo: Folder, { since = 'origin/main', receipt = {}, review = {} } = {}) {
  const [id, tree, baseId, baseTree] = repo.git('rev-parse', 'HEAD', 'HEAD:', since, `${since}:`).split('\n');
  const { suites } = parsePolicy(Buffer.from(repo.read('tegate.yaml'))).policy;
  const comparison = {
    base: repo.git('merge-base', 'HEAD', 'origin/main'),
    baseline: null,
    removed: [],
    cases: [],
  };
  const receipts = [receiptOf(suites[0], tree, { comparison, ...receipt })];
  if (receipt) store(repo, { kind: 'tests', commit: id, runId: 'run', receipts });
  const spend = {
    model: null,
    parts: 1,
    tokens: { input: null, output: null },
    costUsd: null,
    durationMs: 1,
    at: '',
  };
  if (review) store(repo, reviewOf({ id, tree }, { id: baseId, tree: baseTree }, { ...spend, ...review }));
  return id;
}

export const SKIP = { kind: 'skipped_at_runtime', file: 'test/a.test.js', tests: ['two'] };
export const WITH_SKIP = { counts: { passed: 1, skipped: 1 }, omissions: [{ ...SKIP, reason: 'no server' }] };

export const approveSkip = (repo: Folder, commit: string) =>
  store(repo, { kind: 'approval', commit, omissions: [{ ...SKIP, suite: 'unit' }], ...decided });

export const noteOf = (server: Folder, commit: string) => server.git('notes', '--ref', NOTES, 'show', commit);

/** Puts any content in a commit's note, as git itself would. */
export function setNote(server: Folder, commit: string, content: string | Buffer) {
  const blob = server.run(['git', 'hash-object', '-w', '--stdin'], { input: content }).stdout.trim();
  server.git('notes', '--ref', NOTES, 'add', '--force', '--allow-empty', '-C', blob, commit);
}

/** Fills the notes with one commit for each of `count` notes on made-up commits. */
export function addNotes(server: Folder, count: number, content: (id: string) => string) {
  const parent = server.run(['git', 'rev-parse', '--quiet', '--verify', NOTES]).stdout.trim();
  const commits = Array.from({ length: count }, (_, index) => {
    const id = createHash('sha1').update(String(index)).digest('hex');
    const from = index === 0 && parent ? `from ${parent}\n` : '';
    const file = `M 100644 inline ${id.slice(0, 2)}/${id.slice(2)}\ndata <<END\n${content(id)}\nEND\n`;
    return `commit ${NOTES}\ncommitter Test <test@example.invalid> 0 +0000\ndata 0\n${from}${file}\n`;
  });
  server.run(['git', 'fast-import', '--quiet'], { input: commits.join('') });
}

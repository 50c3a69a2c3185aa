import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { createTar } from 'nanotar';
import { gateCommand } from '../model/wording.ts';
import { decodeText } from '../system/decode.ts';
import { GateError } from '../system/errors.ts';
import { listIfPresent, readIfPresent } from '../system/files.ts';
import { gitOrNull } from '../system/git.ts';
import { packageFile } from '../system/package-files.ts';
import type { Repository } from '../system/repository.ts';
import { putFile } from './put-file.ts';

const WORKFLOW = '.github/workflows/tegate.yml';
const ARCHIVE = '.github/tegate-hooks.tgz';

/** Writes the GitHub workflow and the copy of the gate that it runs, and returns lines to print. */
export function installCi(repository: Repository): string[] {
  const { worktree } = repository;
  if (!worktree) {
    const next = `run ${gateCommand('install', '--ci', 'github')} in a clone`;
    throw new GateError('usage', 'A workflow needs a working tree to be written to.', next);
  }
  const template = readFileSync(packageFile('templates/github-workflow.yml'));
  const existing = readIfPresent(join(worktree, WORKFLOW));
  if (!existing) putFile(join(worktree, WORKFLOW), template);
  putFile(join(worktree, ARCHIVE), archive());
  const isEdited = existing && decodeText(existing) !== decodeText(template);
  const isIgnored = gitOrNull(repository, ['check-ignore', '--', ARCHIVE]) !== null;
  return [
    isEdited
      ? `Kept ${WORKFLOW}, which differs from the template; delete it and install again for a new one.`
      : `${WORKFLOW} verifies each pull request from its published records.`,
    `It runs the copy of the gate in ${ARCHIVE}. Commit both${isIgnored ? ` (git add --force ${ARCHIVE}, as it is ignored)` : ''}.`,
    'It needs "publish: true" in the policy. Once the files have landed, make "tegate" a required check.',
  ];
}

/** One file that needs no registry, and that the project's own linters do not read. The same build gives the same bytes. */
function archive(): Buffer {
  const bundled = ['dist', 'dist/lib'].flatMap((folder) =>
    listIfPresent(packageFile(folder)).map((name) => `${folder}/${name}`),
  );
  const files = ['package.json', 'LICENSE', ...bundled.filter((name) => /\.\w+$/.test(name))]
    .filter((name) => existsSync(packageFile(name)))
    .map((name) => ({ name: `tegate-hooks/${name}`, data: readFileSync(packageFile(name)) }));
  return gzipSync(createTar(files, { attrs: { mtime: 0, mode: '644' } }), { level: 9 });
}

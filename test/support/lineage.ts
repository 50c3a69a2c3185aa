import fs from 'node:fs';
import { judge } from '../../lib/landing/judge.ts';
import { absorbTickets } from '../../lib/queue/absorb-tickets.ts';
import { openRepository } from '../../lib/system/repository.ts';
import { gatePath, queued } from './hooked.ts';
import { until, type Folder } from './sandbox.ts';

/** Does the worker's first step, and returns the landing of HEAD that it would then work on. */
export async function landingAfterTickets(repo: Folder) {
  const repository = openRepository(repo.path, repo.sandbox.env);
  await until(() => (absorbTickets(repository), queued(repo, 'tickets').length === 0));
  return (await judge(repository, { commit: repo.git('rev-parse', 'HEAD') })).landing;
}

/** Stands in for Node in the hooks: it starts no worker and allows every merge. */
export function withIdleNode(repo: Folder) {
  repo.sandbox.standIn('idle-node', '#!/bin/sh\necho tegate-allow\n');
  fs.writeFileSync(gatePath(repo, 'node-path'), `${repo.sandbox.bin}/idle-node\n`);
  return repo;
}

let copies = 0;

/** A copy of a repository, which is quicker than installing again. */
export function copyOf(repo: Folder) {
  const copy = repo.sandbox.folder(`copy-${(copies += 1)}`);
  repo.run(['cp', '-a', `${repo.path}/.`, copy.path]);
  copy.git('status');
  return copy;
}

import { realpathSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { valueRedactor } from '../evidence/redact.ts';
import { cacheRoot } from '../system/cache-dir.ts';
import type { ReviewRequest } from './contract.ts';
import type { Verdict } from './verdict.ts';
import type { Workspace } from './workspace.ts';

/** Takes local paths and environment values out of an engine's words. A value that the change holds is ordinary text. */
export function redactor(
  { repository, worktree, env }: ReviewRequest,
  workspace: Workspace,
  briefs: string[],
): (text: string) => string {
  const replacements = new Map<string, string>();
  const withoutValues = valueRedactor({ variables: Object.entries(env), publicText: briefs.join('') });
  const folders: [string | null | undefined, string][] = [
    [env.HOME, '~'],
    [env.TMPDIR, '$TMPDIR'],
    [cacheRoot(), '<cache>'],
    [repository.commonDir, '.git'],
    ...[repository.worktree, worktree, workspace.trustedSide.path, workspace.snapshot.path].map(
      (path): [string | null, string] => [path, '.'],
    ),
  ];
  for (const [folder, name] of folders) {
    if (!folder || !isAbsolute(folder) || folder === '/') continue;
    for (const path of [folder, resolved(folder)])
      replacements.set(path, name).set(`${path}/`, name === '.' ? '' : `${name}/`);
  }
  const patterns = [...replacements.keys()]
    .sort((a, b) => b.length - a.length)
    // A home folder such as /root must match neither src/root/ nor /rootfs.
    .map(
      (text) =>
        `(?<![\\w.-])${text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&')}${/^\/.*\w$/.test(text) ? '\\b' : ''}`,
    );
  const anyOf = new RegExp(patterns.join('|'), 'g');
  return (text) => withoutValues(text.replace(anyOf, (found) => replacements.get(found) ?? ''));
}

export const redactVerdict = (
  { verdict, summary, findings }: Verdict,
  redact: (text: string) => string,
): Verdict => ({
  verdict,
  summary: redact(summary),
  findings: findings.map((finding) => ({
    ...finding,
    file: finding.file && redact(finding.file),
    message: redact(finding.message),
  })),
});

function resolved(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return path;
  }
}

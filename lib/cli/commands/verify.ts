import { packetOf } from '../../decision/packet.ts';
import { fetchedNotes, fetchNotes, notesRemote, remoteNames } from '../../evidence/notes-remote.ts';
import { NOTES_REF } from '../../evidence/notes.ts';
import type { JudgingContext, NotesTip } from '../../landing/judge-published.ts';
import { PolicyFiles } from '../../landing/policy-files.ts';
import { notesTips } from '../../landing/teammates.ts';
import type { Trust } from '../../landing/trust.ts';
import { isShallow, UNSHALLOW_STEP, verifyLanding } from '../../landing/verify.ts';
import { POLICY_FILE, type Policy } from '../../model/policy.ts';
import { gateCommand } from '../../model/wording.ts';
import { GateError } from '../../system/errors.ts';
import { resolveCommit } from '../../system/git-objects.ts';
import { git, gitOrNull, splitLines } from '../../system/git.ts';
import { openRepository, type Repository } from '../../system/repository.ts';
import { shellQuote } from '../../system/text.ts';
import { exitCodeOf, type ExitCode } from '../exit-codes.ts';
import { reportDecision } from '../subject.ts';
import { stdout } from '../terminal.ts';

interface VerifyOptions {
  remote?: string;
  trustProtected?: boolean;
  format: 'text' | 'yaml' | 'md' | 'html';
  json?: boolean;
}

export async function verify(
  range: string,
  { remote, trustProtected, format, json }: VerifyOptions,
): Promise<ExitCode> {
  const [, baseName, tipName] = /^(.+?)\.\.\.?(.*)$/s.exec(range) ?? [];
  if (!baseName) {
    const message = `"${range}" is not a range. Name the trusted side and the commit as <base>..<tip>.`;
    throw new GateError('usage', message, gateCommand('verify', 'origin/main..HEAD'));
  }
  const repository = openRepository();
  const [base, commit] = [resolveEnd(repository, baseName), resolveEnd(repository, tipName || 'HEAD')];
  const files = new PolicyFiles(repository);
  const parsed = files.at(base);
  if (!parsed) {
    const message = `There is no ${POLICY_FILE} on ${baseName}, and the tip's own cannot judge it.`;
    throw new GateError('usage', message, `land ${POLICY_FILE} there first`);
  }
  const trust: Trust = {
    tips: [base, ...(trustProtected && parsed.valid ? protectedTips(repository, parsed.policy) : [])],
    firstHead: null,
    isProtected: () => true,
    isExempt: () => false,
    policyPlaces: () => [{ name: baseName, commit: base }],
    refs: new Map(),
  };
  const context = { repository, files, trust, withPaths: format !== 'text' };
  const judgement = await verifyLanding(context, { commit }, freshNotes(context, commit, remote));
  const { landing, decision } = judgement;

  if (json || format === 'text') return reportDecision(repository, judgement, { json });
  stdout.print(
    format === 'yaml'
      ? (await import('../render/packet-yaml.ts')).packetYaml(packetOf(landing, decision))
      : (await import('../render/packet-page.ts')).packetPage(repository, judgement, format),
  );
  return exitCodeOf(decision.outcome);
}

/** A glob confers nothing here, as a host may let anyone create a branch that matches it. */
function protectedTips(repository: Repository, { remotes, protected: branches }: Policy): string[] {
  const named = remotes.flatMap((remote) =>
    (branches ?? []).map((branch) => `refs/remotes/${remote}/${branch}`),
  );
  return splitLines(git(repository, ['for-each-ref', '--format=%(objectname) %(refname)', 'refs/remotes']))
    .map((line) => line.split(' ') as [string, string])
    .flatMap(([id, ref]) => (named.includes(ref) ? [id] : []));
}

/** A CI checkout often lacks the base, or the history that a name like HEAD~3 needs. */
function resolveEnd(repository: Repository, name: string): string {
  try {
    return resolveCommit(repository, name);
  } catch (error) {
    if (!(error instanceof GateError)) throw error;
    const shallow = isShallow(repository);
    const remote = remoteNames(repository).find((each) => name.startsWith(`${each}/`));
    if (!remote && !shallow) throw error;
    const branch = name.slice(`${remote}/`.length).replace(/[~^].*/s, '');
    const refspec = shellQuote(`+refs/heads/${branch}:refs/remotes/${remote}/${branch}`);
    const next = remote
      ? `git fetch ${shallow ? '--unshallow ' : ''}${shellQuote(remote)} ${refspec}`
      : UNSHALLOW_STEP;
    throw new GateError(
      shallow ? 'no_answer' : 'usage',
      `"${name}" is not in this ${shallow ? 'shallow ' : ''}clone.`,
      next,
    );
  }
}

/** The named remote's notes, fetched now; those fetched from others before; and a server's own. */
function freshNotes(context: JudgingContext, commit: string, address: string | undefined): NotesTip[] {
  const { repository } = context;
  const own = gitOrNull(repository, ['rev-parse', '--quiet', '--verify', NOTES_REF]);
  const names = remoteNames(repository);
  // A bare repository with notes of its own is the server, wherever it was once cloned from.
  const usual = own && !repository.worktree ? undefined : names.includes('origin') ? 'origin' : names[0];
  const chosen = address ?? usual;
  const remote = chosen === undefined ? null : notesRemote(repository, chosen);
  // The history of the notes is not needed, but a full clone must not be made a shallow one.
  const complaint = remote && fetchNotes(repository, remote, { shallow: isShallow(repository) });
  if (complaint) {
    const message = `Could not fetch the published records from ${remote.label}. ${complaint}`;
    throw new GateError(
      'no_answer',
      message,
      'check the connection and the credentials, or name another --remote',
    );
  }
  const fetched = fetchedNotes(repository);
  const named = remote && fetched.get(remote.key);
  return [...(named ? [{ tip: named }] : []), ...notesTips(context, commit, fetched)];
}

import { appendFile, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { logFile } from '../evidence/layout.ts';
import { durationMs } from '../model/duration.ts';
import { withoutGitHookVariables } from '../system/environment.ts';
import { messageOf } from '../system/errors.ts';
import { makePrivateDir } from '../system/files.ts';
import type { ReviewRequest } from './contract.ts';
import type { Engine, EngineCall, EngineReply, Usage } from './engines/engine.ts';
import { diagnose, type EngineFailure } from './engines/faults.ts';
import { absolutePath } from './engines/locate.ts';
import { runEngine } from './run-engine.ts';
import { isRejection, readVerdict, type Verdict } from './verdict.ts';
import type { Workspace } from './workspace.ts';

export interface Reviewer {
  name: string;
  engine: Engine;
  isVendor: boolean;
  program: string;
  cwd: string;
}

export interface Answer {
  outcome: Verdict | EngineFailure;
  usage: Usage;
}

const DEFAULT_TIMEOUT_MS = 15 * 60 * 1000;

/** Runs an engine once, on one brief. */
export async function askEngine(
  request: ReviewRequest,
  workspace: Workspace,
  reviewer: Reviewer,
  brief: string,
): Promise<Answer> {
  const { repository, landing, policy, signal } = request;
  const { scratch, snapshot } = workspace;
  const { name, engine, isVendor, program, cwd } = reviewer;
  await rm(scratch, { recursive: true, force: true });
  makePrivateDir(scratch);
  const model = policy.review.models[name] ?? null;
  const env = {
    ...withoutGitHookVariables(request.env),
    PATH: isVendor ? absolutePath(request.env) : request.env.PATH,
    GIT_CEILING_DIRECTORIES: dirname(snapshot.path),
    TEGATE_COMMIT: landing.commit,
    TEGATE_SNAPSHOT: snapshot.path,
    TEGATE_MODEL: model ?? undefined,
  };
  let call: EngineCall;
  try {
    if (model?.startsWith('-')) throw new Error('the model in review.models would be read as an option');
    call = engine.call({ brief, model, scratch, env });
  } catch (error) {
    return {
      usage: usageOf({ text: '' }, model),
      outcome: { fault: 'outage', cause: `could not start (${messageOf(error)})` },
    };
  }
  const { end, stdout, stderr, stoppedFor } = await runEngine({
    command: [program, ...call.args],
    cwd,
    env: { ...env, ...call.env },
    input: call.input ?? brief,
    scratch,
    overlay: call.overlay,
    hopeless: engine.hopeless,
    timeoutMs: durationMs(request.env.TEGATE_REVIEW_TIMEOUT ?? '') || DEFAULT_TIMEOUT_MS,
    signal,
  });
  const log = logFile(repository, landing.commit, 'review');
  makePrivateDir(dirname(log));
  await appendFile(log, `== ${name}, ${new Date().toISOString()}\n${stderr}${stdout}\n`, { mode: 0o600 });

  const reply = engine.read({ stdout, stderr, scratch });
  const usage = usageOf(reply, model);
  const failure = diagnose(end, stoppedFor ?? reply.error ?? null, stderr, isVendor);
  const verdict = readVerdict(reply.text, landing.commit);
  if ('wrong' in verdict) return { usage, outcome: failure ?? { fault: 'bad_reply', cause: verdict.wrong } };
  // A rejection stands however the engine ended, or the next engine would give the change a second chance.
  return { usage, outcome: isRejection(verdict) ? verdict : (failure ?? verdict) };
}

const usageOf = (reply: EngineReply, model: string | null): Usage => ({
  model: reply.model ?? model,
  tokens: reply.tokens ?? { input: null, output: null },
  costUsd: reply.costUsd ?? null,
});

import { stepFor } from '../decision/next-steps.ts';
import { POLICY_FILE } from '../model/policy.ts';
import { gateCommand } from '../model/wording.ts';
import type { ReviewRequest } from './contract.ts';
import { isUnusable, type EngineFailure } from './engines/faults.ts';
import { usableEngines } from './engines/index.ts';
import { commandOf } from './engines/locate.ts';
import { installCommand, VENDORS } from './engines/vendors.ts';
import { NoAnswer } from './no-answer.ts';
import { clearState, readState, writeState } from './state.ts';

const REST_MS = 10 * 60 * 1000;

/** Chooses the engines for one review, and remembers which have failed. */
export class Panel {
  private readonly installed: string[];
  /** Engines that failed in this review or are resting from an earlier one. */
  private readonly failures = new Map<string, EngineFailure>();
  /** A bad reply may have been due to that one change, so its engine is still the last resort. */
  private readonly lastResort = new Set<string>();

  constructor(private readonly request: ReviewRequest) {
    this.installed = usableEngines(request.policy, request.env);
    for (const name of request.explicit ? [] : this.installed) {
      const rest = readState(request.repository, 'rest', this.restKey(name));
      if (!rest || Math.abs(Date.now() - rest.at) > REST_MS) continue;
      if (rest.fault === 'bad_reply') this.lastResort.add(name);
      else
        this.failures.set(name, {
          fault: rest.fault,
          cause: `is resting, as minutes ago it ${rest.cause.replace(/^is /, 'was ')}`,
        });
    }
  }

  /** An engine in an outage still counts, so that an outage never lowers the bar. */
  get usable(): string[] {
    return this.installed.filter((name) => {
      const failure = this.failures.get(name);
      return !failure || !isUnusable(failure);
    });
  }

  /** The engines that may review what `builders` built, best first, and how many of them have to accept. */
  eligible(builders: string[]): { engines: string[]; needed: number } {
    const { usable } = this;
    const independent = usable.filter((name) => !builders.includes(name));
    if (this.request.policy.review.mode === 'same-engine')
      return { engines: [...new Set([...independent, ...usable])], needed: 1 };
    if (independent.length > 0 || usable.length < 2) return { engines: independent, needed: 1 };
    return { engines: usable, needed: 2 };
  }

  /** The engine to ask now; null when those in `accepted` are enough. */
  next(accepted: string[]): string | null {
    const { engines, needed } = this.eligible(this.request.need.builders);
    const missing = needed - engines.filter((name) => accepted.includes(name)).length;
    if (missing <= 0) return null;
    const left = engines.filter((name) => !accepted.includes(name) && !this.failures.has(name));
    const choice = left.find((name) => !this.lastResort.has(name)) ?? left[0];
    if (!choice) throw this.noAnswer();
    return choice;
  }

  failed(name: string, failure: EngineFailure): void {
    this.failures.set(name, failure);
    writeState(this.request.repository, this.restKey(name), { kind: 'rest', at: Date.now(), ...failure });
  }

  answered(name: string): void {
    clearState(this.request.repository, 'rest', this.restKey(name));
  }

  /** Choosing another model or command ends a rest. */
  private restKey(name: string): string {
    const { policy } = this.request;
    return JSON.stringify([name, policy.review.models[name], commandOf(name, policy)]);
  }

  private noAnswer(): NoAnswer {
    const failures = [...this.failures];
    const [first] = failures;
    if (!first) return this.noEngine();
    const causes = failures.map(([name, { cause }]) => `${name} ${cause}`);
    const [name, failure] = failures.find(([, found]) => !isUnusable(found)) ?? first;
    const vendor = isUnusable(failure) ? VENDORS.get(name) : undefined;
    const remedy = vendor && (failure.fault === 'too_old' ? installCommand(vendor) : vendor.login);
    return new NoAnswer(
      `review_${failure.fault}`,
      `No verdict: ${causes.join('; ')}.`,
      remedy && `${remedy}, then ${stepFor(this.request.landing, 'run')}`,
    );
  }

  private noEngine(): NoAnswer {
    const absent = this.request.policy.review.engines.filter((name) => !this.installed.includes(name));
    const [only] = this.installed;
    const message = only
      ? `No second engine: ${only} built this change, and no other engine of review.engines is on PATH.`
      : `No review engine is on PATH (looked for ${absent.join(', ')}).`;
    const { landing } = this.request;
    const { trustedCommit } = landing.policy;
    const putInForce =
      trustedCommit === null
        ? `, then ${stepFor(landing, 'run')}`
        : trustedCommit === landing.commit
          ? ' and commit it'
          : `, commit it and have a person run ${gateCommand('approve', '--reason "<why>"')} && ${gateCommand('run')}`;
    const edit = `set review.mode to ${only ? 'same-engine or ' : ''}off in ${POLICY_FILE}${putInForce}`;
    const next =
      absent.length > 0
        ? `install ${absent.join(' or ')}, then ${stepFor(landing, 'run')}; or ${edit}`
        : `add another engine to review.engines or ${edit}`;
    return new NoAnswer('review_no_engine', message, next);
  }
}

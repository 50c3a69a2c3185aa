import { shortId } from '../../model/wording.ts';
import { readProgress } from '../../queue/activity.ts';
import type { Repository } from '../../system/repository.ts';
import { printable } from '../../system/text.ts';
import { stderr } from '../terminal.ts';
import { clip } from './decision.ts';

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
/** In a pipe, a step that is over sooner than this is not worth a line. */
const PLAIN_SETTLE_MS = 500;
/** Often enough that an agent's shell does not take the wait for a hang. */
const PLAIN_REPEAT_MS = 15_000;

/** Shows what the worker is doing: one redrawn line on a terminal, and a plain line per step in a pipe. */
export class ProgressLine {
  private readonly startedAt = Date.now();
  private shown = '';
  private shownAt = 0;
  private step = { name: '', since: 0 };

  constructor(
    private readonly repository: Repository,
    private readonly commits: string[],
  ) {}

  update(): void {
    const elapsed = Date.now() - this.startedAt;
    const text = printable(this.describe());
    if (stderr.isTerminal) this.redraw(text, elapsed);
    else this.append(text, elapsed);
  }

  private redraw(text: string, elapsed: number): void {
    const spinner = SPINNER[Math.floor(elapsed / 100) % SPINNER.length] ?? '';
    const body = clip(`${Math.floor(elapsed / 1000)}s  ${text}`, (process.stderr.columns || 80) - 3);
    const line = `${stderr.colors.cyan(spinner)} ${body}`;
    if (line !== this.shown) process.stderr.write(`\r\x1b[2K${line}`);
    this.shown = line;
  }

  private append(text: string, elapsed: number): void {
    const name = text.replace(/\d+/g, '');
    if (name !== this.step.name) this.step = { name, since: elapsed };
    const isNews = name !== this.shown && (!this.shown || elapsed - this.step.since >= PLAIN_SETTLE_MS);
    if (!isNews && elapsed - this.shownAt < PLAIN_REPEAT_MS) return;
    stderr.print(`tegate: ${text}`);
    [this.shown, this.shownAt] = [name, elapsed];
  }

  clear(): void {
    if (stderr.isTerminal && this.shown) process.stderr.write('\r\x1b[2K');
  }

  private describe(): string {
    const busy = this.commits.flatMap((commit) => {
      const progress = describeProgress(this.repository, commit);
      return progress ? [`${shortId(commit)} ${progress}`] : [];
    });
    return busy.join('; ') || `waiting for evidence on ${this.commits.map(shortId).join(', ')}`;
  }
}

export function describeProgress(repository: Repository, commit: string): string | null {
  const steps = (['tests', 'review'] as const).flatMap((half) => {
    const text = readProgress(repository, commit, half);
    return text ? [`${half}: ${text}`] : [];
  });
  return steps.join(' | ') || null;
}

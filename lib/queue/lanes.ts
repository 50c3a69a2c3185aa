interface Turn<Task> {
  signal: AbortSignal;
  /** Told who is running, whenever that changes while the task stands in line. */
  onQueued: (running: Task[]) => void;
}

interface Entry<Task> extends Pick<Turn<Task>, 'onQueued'> {
  task: Task;
  admit: () => void;
}

interface Rules<Task> {
  fits: (task: Task, running: Task[]) => boolean;
  isUrgent: (task: Task) => boolean;
  /** Tasks that ask for the same work. */
  areTwins: (a: Task, b: Task) => boolean;
}

/** Lets tasks start in turn, as far as they can stand beside those that are running. */
export class Lane<Task> {
  private readonly running = new Set<Task>();
  private readonly waiting = new Set<Entry<Task>>();

  constructor(private readonly rules: Rules<Task>) {}

  /** `work` learns whether it had to wait, since the facts may have changed meanwhile. An abort ends the wait. */
  async run(task: Task, turn: Turn<Task>, work: (hasWaited: boolean) => Promise<void>): Promise<void> {
    const hasWaited = !this.rules.fits(task, [...this.running]);
    if (hasWaited) await this.standInLine(task, turn);
    else this.running.add(task);
    try {
      await work(hasWaited);
    } finally {
      this.running.delete(task);
      this.admitAfter(task);
    }
  }

  isRunning(task: Task): boolean {
    return this.running.has(task);
  }

  private standInLine(task: Task, { signal, onQueued }: Turn<Task>): Promise<void> {
    return new Promise((resolve) => {
      const admit = (): void => {
        this.waiting.delete(entry);
        resolve();
      };
      const entry = { task, admit, onQueued };
      this.waiting.add(entry);
      onQueued([...this.running]);
      signal.addEventListener('abort', admit, { once: true });
      if (signal.aborted) admit();
    });
  }

  /** A twin goes first: it will find its work done, and must not sit out another's run to learn that. */
  private admitAfter(finished: Task): void {
    const { fits, isUrgent, areTwins } = this.rules;
    const entries = [...this.waiting];
    const twins = entries.filter(({ task }) => areTwins(task, finished));
    for (const entry of new Set([...twins, ...entries.filter(({ task }) => isUrgent(task)), ...entries])) {
      if (!fits(entry.task, [...this.running])) continue;
      this.running.add(entry.task);
      entry.admit();
    }
    for (const { onQueued } of this.waiting) onQueued([...this.running]);
  }
}

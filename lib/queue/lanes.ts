interface Entry<Task> {
  task: Task;
  admit: () => void;
}

/** Lets tasks start in turn, as far as they can stand beside those that are running. */
export class Lane<Task> {
  private readonly running = new Set<Task>();
  private readonly waiting = new Set<Entry<Task>>();

  constructor(
    private readonly fits: (task: Task, running: Task[]) => boolean,
    private readonly isUrgent: (task: Task) => boolean,
  ) {}

  /** `work` learns whether it had to wait, since the facts may have changed meanwhile. */
  async run(task: Task, signal: AbortSignal, work: (hasWaited: boolean) => Promise<void>): Promise<void> {
    const hasWaited = !this.fits(task, [...this.running]);
    if (hasWaited) await this.turn(task, signal);
    else this.running.add(task);
    try {
      if (!signal.aborted) await work(hasWaited);
    } finally {
      this.running.delete(task);
      this.admitNext();
    }
  }

  isRunning(task: Task): boolean {
    return this.running.has(task);
  }

  private turn(task: Task, signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const admit = (): void => {
        this.waiting.delete(entry);
        resolve();
      };
      const entry = { task, admit };
      this.waiting.add(entry);
      signal.addEventListener('abort', admit, { once: true });
      if (signal.aborted) admit();
    });
  }

  private admitNext(): void {
    const entries = [...this.waiting];
    for (const entry of new Set([...entries.filter(({ task }) => this.isUrgent(task)), ...entries])) {
      if (!this.fits(entry.task, [...this.running])) continue;
      this.running.add(entry.task);
      entry.admit();
    }
  }
}

/** A failure that the user can act on. It is shown without a stack trace, followed by its next step. */
export class GateError extends Error {
  constructor(
    /** `usage` is a wrong command or policy; `no_answer` is something that could not be found out. */
    readonly kind: 'usage' | 'no_answer',
    message: string,
    readonly next: string,
  ) {
    super(message);
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const hasCode = (error: unknown, ...codes: string[]): boolean =>
  error instanceof Error && codes.includes((error as NodeJS.ErrnoException).code ?? '');

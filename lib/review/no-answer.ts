/** Why there is no review. It is stored as a failure record, and never blames the change. */
export class NoAnswer extends Error {
  constructor(
    readonly code: string,
    message: string,
    /** Where the next step is not simply to run again. */
    readonly next?: string,
  ) {
    super(message);
  }
}

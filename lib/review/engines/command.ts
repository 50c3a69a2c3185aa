import type { Engine } from './engine.ts';

/** A shell command from the policy, run as `sh` with these arguments. */
export const commandEngine = (run: string): Engine => ({
  briefLimit: 400_000,
  call: () => ({ args: ['-c', run] }),
  read: ({ stdout }) => ({ text: stdout }),
});

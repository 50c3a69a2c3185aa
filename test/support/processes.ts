import { spawnSync } from 'node:child_process';

/** A zombie has ended, even where nothing reaps it. */
export function isRunning(pid) {
  const state = spawnSync('ps', ['-o', 'stat=', '-p', String(pid)])
    .stdout.toString()
    .trim();
  return state !== '' && !state.startsWith('Z');
}

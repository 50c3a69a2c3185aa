import { join } from 'node:path';
import { listIfPresent } from '../../../system/files.ts';
import { readText } from './sources.ts';

/** What a wrapper script wrote down about one test program, in a folder of its own. */
export interface RecordedRun {
  folder: string;
  cwd: string;
  program: string;
  args: string[];
  /** null: the wrapper was killed. */
  status: number | null;
}

export function recordedRuns(parent: string): RecordedRun[] {
  return listIfPresent(parent)
    .filter((name) => name.startsWith('run.'))
    .map((name) => {
      const folder = join(parent, name);
      const [cwd = '', program = '', ...args] = readText(join(folder, 'command')).split('\0').slice(0, -1);
      const status = readText(join(folder, 'status'));
      return { folder, cwd, program, args, status: status ? Number(status) : null };
    })
    .filter(({ program }) => program !== '')
    .sort((a, b) => Number(a.cwd > b.cwd) - Number(a.cwd < b.cwd));
}

import { testNamer } from './unit.ts';

/** A file, a suite or a test, as vitest's runner has them in every major. */
export interface Task {
  id: string;
  type: string;
  name: string;
  mode: string;
  file?: FileTask;
  tasks?: Task[];
  fails?: boolean;
  containsOnly?: boolean;
  result?: { state: string; errors?: unknown[]; retryCount?: number; note?: string };
}

export interface FileTask extends Task {
  filepath: string;
  projectName?: string;
}

/** The tests of a file, with their titles and names. */
export function testsOf(file: FileTask): { task: Task; titles: string[]; name: string }[] {
  const nameTest = testNamer();
  const prefix = file.projectName ? [`[${file.projectName}]`] : [];
  const visit = ({ tasks = [] }: Task, path: string[]): ReturnType<typeof testsOf> =>
    tasks.flatMap((task) => {
      const titles = [...path, task.name];
      return task.type === 'suite'
        ? visit(task, titles)
        : { task, titles, name: nameTest(null, [...prefix, ...titles]) };
    });
  return visit(file, []);
}

/** Names the unit of the main process for its workers. */
export const UNIT_VARIABLE = 'TEGATE_VITEST_UNIT';

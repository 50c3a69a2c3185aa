// A setup file. Workers send their results in batches, so only they can tell which test a kill interrupted.
import { Unit } from './unit.ts';
import { testsOf, UNIT_VARIABLE, type Task } from './vitest-tasks.ts';

const worker = (globalThis as { __vitest_worker__?: { current?: Task } }).__vitest_worker__;
const unitId = process.env[UNIT_VARIABLE];

if (worker && unitId) {
  const unit = new Unit(unitId);
  const names = new WeakMap<Task, string>();
  let { current } = worker;
  Object.defineProperty(worker, 'current', {
    configurable: true,
    enumerable: true,
    get: () => current,
    set(task: Task | undefined) {
      current = task;
      if (!task?.file || task.type === 'suite') return;
      if (!names.has(task)) for (const test of testsOf(task.file)) names.set(test.task, test.name);
      unit.emit({ type: 'reached', file: task.file.filepath, test: names.get(task) ?? task.name });
    },
  });
}

import { spawnSync } from 'node:child_process';
import { homedir } from 'node:os';
import { join } from 'node:path';

export const TOOLS = process.env.TEGATE_TOOLS ?? join(homedir(), '.cache/tegate-hooks-tools');

/** BENCH_SCALE=10 makes every large input ten times larger. */
export const scaled = (size) => Math.round(size * Number(process.env.BENCH_SCALE ?? 1));

/** Milliseconds that a program takes. Any other exit code than the expected one ends the benchmark. */
export function timed(folder, argv, { input = '', env = {}, code = 0 } = {}) {
  const options = { cwd: folder.path, env: { ...folder.sandbox.env, ...env }, input, maxBuffer: 2 ** 30 };
  const started = performance.now();
  const { status, stdout, stderr } = spawnSync(argv[0], argv.slice(1), options);
  const elapsed = performance.now() - started;
  if (status !== code)
    throw new Error(`${argv.join(' ')} exited ${status}:\n${stdout.subarray(-2000)}${stderr}`);
  return elapsed;
}

export const bareNode = (folder) => () => timed(folder, ['node', '-e', '0']);

/** The peak memory in MB of a program or of the largest child that it waited for. Needs GNU time. */
export function peakMemory(folder, argv, options?) {
  const { stderr } = folder.run(['time', '--format=%M', ...argv], options);
  return Number(stderr.trim().split('\n').at(-1)) / 1024;
}

/** Takes samples in turn, so that drift hits all alike, and returns each one's median after a warm-up. */
export async function medians(rounds, samplers) {
  const samples = Object.fromEntries(Object.keys(samplers).map((name) => [name, []]));
  for (let round = 0; round <= rounds; round += 1) {
    for (const [name, sample] of Object.entries(samplers)) samples[name].push(await sample(round));
  }
  const median = (values) => values.slice(1).sort((a, b) => a - b)[Math.floor(rounds / 2)];
  return Object.fromEntries(Object.entries(samples).map(([name, values]) => [name, median(values)]));
}

export const ms = (values) =>
  Object.entries(values)
    .map(([name, value]) => `${name} ${value.toFixed(value < 100 ? 1 : 0)}`)
    .join(', ') + ' ms';

/** Prints one row of the table. `goal` is an upper bound. */
export function report(measure, value, goal, detail = '') {
  const verdict = goal === null ? '' : `${goal}${value <= goal ? '' : ' (missed)'}`;
  console.log(`| ${measure} | ${Number(value.toFixed(2))} | ${verdict} | ${detail} |`);
}

import { cpus } from 'node:os';
import { Sandbox } from '../support/sandbox.ts';
import * as commands from './commands.ts';
import * as decision from './decision.ts';
import * as hooks from './hooks.ts';
import * as probes from './probes.ts';
import * as worker from './worker.ts';

const BENCHMARKS = { ...hooks, ...decision, ...worker, ...commands, ...probes };
const asked = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS);
const unknown = asked.find((name) => !(name in BENCHMARKS));
if (unknown)
  throw new Error(`No benchmark is called ${unknown}. There are: ${Object.keys(BENCHMARKS).join(', ')}.`);

const gitVersion = new Sandbox().folder('empty').git('--version');
console.log(`Node ${process.version}, ${gitVersion}, ${cpus().length} cores of ${cpus()[0].model}\n`);
console.log('| Measure | Result | Goal, at most | Medians |\n| --- | --- | --- | --- |');
for (const name of asked) await BENCHMARKS[name]();

import { execFileSync } from 'node:child_process';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { runSuite } from '../../lib/suites/run-suite.ts';
import { projectRoot } from '../support/sandbox.ts';
import { runCase } from '../support/suite-cases.ts';
import { medians, ms, report, timed, TOOLS } from './measure.ts';

const FILES = 20;
const jsBin = (name, program) => join(TOOLS, 'js-runners', name, 'node_modules/.bin', program);
const jsFile = (header) => (file, tests) => [
  `test/f${file}.test.js`,
  header + tests.map((test) => `it('t${test}', () => {});`).join('\n'),
];

const RUNNERS = {
  mocha: { run: join(projectRoot, 'node_modules/.bin/mocha'), file: jsFile('') },
  'node:test': { run: 'node --test', file: jsFile("const { it } = require('node:test');\n") },
  jest: { run: jsBin('jest30', 'jest'), file: jsFile('') },
  vitest: { run: `${jsBin('vitest4', 'vitest')} run --globals`, file: jsFile('') },
  pytest: {
    run: 'pytest',
    file: (file, tests) => [
      `tests/test_${file}.py`,
      tests.map((test) => `def test_${test}(): pass\n`).join(''),
    ],
  },
  go: {
    run: 'go test -count=1 ./...',
    extra: { 'go.mod': 'module example.com/bench\n\ngo 1.21\n' },
    file: (file, tests) => [
      `p${file}/a_test.go`,
      `package p\nimport "testing"\n${tests.map((test) => `func TestN${test}(t *testing.T) {}\n`).join('')}`,
    ],
  },
  cargo: {
    run: 'cargo test',
    extra: {
      'Cargo.toml': '[package]\nname = "bench"\nversion = "0.1.0"\nedition = "2021"\n',
      'src/lib.rs': '',
    },
    file: (file, tests) => [`tests/f${file}.rs`, tests.map((test) => `#[test] fn t${test}() {}\n`).join('')],
  },
};

/** The same command in the same warm folder, bare and then observed, tallied and digested. */
export async function probes() {
  for (const area of ['js-runners', 'native-runners']) {
    execFileSync('sh', [join(projectRoot, 'test/external', area, 'install.sh')], { stdio: ['ignore', 2, 2] });
  }
  const path = ['pytest', 'go', 'rust'].map((name) => join(TOOLS, 'native-runners', name, 'bin'));
  const env = { RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), '.rustup'), GOTOOLCHAIN: 'local' };
  const names = process.env.BENCH_RUNNERS?.split(',') ?? Object.keys(RUNNERS);
  for (const [name, total] of names.flatMap((runner) => [1000, 10_000].map((count) => [runner, count]))) {
    const { run, file, extra } = RUNNERS[name];
    const tests = [...Array(total / FILES).keys()];
    const files = {
      'package.json': {},
      ...extra,
      ...Object.fromEntries(Array.from({ length: FILES }, (_, index) => file(index, tests))),
    };
    const { folder, request } = await runCase({ run, files, path, env });
    const bareEnv = { ...env, CI: 'true', PATH: [...path, folder.sandbox.env.PATH].join(':') };
    const times = await medians(7, {
      bare: () => timed(folder, ['sh', '-c', `${run} > ../bare.log 2>&1`], { env: bareEnv }),
      observed: async () => {
        const started = performance.now();
        const { receipt } = await runSuite(request);
        if (receipt.counts.passed !== total) throw new Error(JSON.stringify(receipt.problems));
        return performance.now() - started;
      },
    });
    const allowance = Math.max(300, times.bare * 0.05);
    report(
      `Probe cost, ${name}, ${total} tests, over the larger of 5% and 0.3 s`,
      (times.observed - times.bare) / allowance,
      1,
      ms(times),
    );
  }
}

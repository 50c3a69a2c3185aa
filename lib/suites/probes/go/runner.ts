import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { makePrivateDir } from '../../../system/files.ts';
import { appendToLog } from '../../suite-log.ts';
import { canWrap, shimmedPath, toolOutput, wrapperWord } from '../native/launchers.ts';
import { recordedRuns } from '../native/recorded-runs.ts';
import { isFixture, readText } from '../native/sources.ts';
import type { RunContext, Runner } from '../runner.ts';
import { goPlatform } from './constraints.ts';
import { packageEvents, taggedOutEvents } from './package-events.ts';
import { isTestFileName, readTestFile } from './test-source.ts';

const OWN_EXEC = /(?:^|\s)(?:(["'])--?exec=(.*?)\1|--?exec=(\S+))/;

const runsDir = ({ workDir }: RunContext): string => join(workDir, 'go');
const toolchain = (context: RunContext): string[] =>
  readText(join(runsDir(context), 'toolchain')).split('\n');
const ownFiles = (files: string[]): string[] =>
  files.filter((file) => isTestFileName(file) && !isFixture(file));

export const go: Runner = {
  name: 'go',
  command: /(?<![\w.-])(go\s+test|gotestsum)\b/,
  emptyRun: /^\?\s+\S+\s+\[no test files\]$/m,

  async inject(env, context) {
    if (!canWrap || !context.trackedFiles.some((file) => file.endsWith('_test.go'))) return {};
    // The variable hides what `go env -w` has saved.
    const flags =
      env.GOFLAGS || (await toolOutput(['go', 'env', 'GOFLAGS'], { ...env, GOTOOLCHAIN: 'local' }, context));
    const ownExec = OWN_EXEC.exec(flags);
    const { word, PATH } = wrapperWord('tegate-go-exec.sh', shimmedPath(['go'], env, context), context);
    return {
      PATH,
      GOFLAGS: `${flags.replace(OWN_EXEC, '')} -exec=${word}`.trim(),
      TEGATE_GO: makePrivateDir(runsDir(context)),
      TEGATE_GO_FLAG: `-exec=${word}`,
      TEGATE_GO_EXEC: ownExec?.[2] ?? ownExec?.[3],
    };
  },

  async *collect(context) {
    const [os, arch, version] = toolchain(context);
    const platform = goPlatform(os, arch, version);
    const runs = recordedRuns(runsDir(context));
    for (const run of runs) {
      const output = join(run.folder, 'output');
      // The wrapper was killed before it could pass the output on.
      if (run.status === null && existsSync(output)) await appendToLog(context.stdoutFile, output);
      yield {
        unit: run.folder,
        type: 'begin',
        runner: 'go',
        version: version?.replace(/^go/, ''),
        cwd: run.cwd,
      };
      if (existsSync(output)) yield* packageEvents(run, platform);
    }
    if (!runs[0]) return;
    // A package whose test files are all behind tags has no test binary.
    const tested = new Set(runs.map(({ cwd }) => cwd));
    const others = ownFiles(context.trackedFiles)
      .map((file) => join(context.dir, file))
      .filter((path) => !tested.has(dirname(path)));
    yield* taggedOutEvents(
      runs[0].folder,
      others.map((path) => readTestFile(path, platform)),
    );
  },

  testFiles(context) {
    const [os, arch, version] = toolchain(context);
    const platform = goPlatform(os, arch, version);
    return ownFiles(context.candidates).filter(
      (file) => readTestFile(join(context.dir, file), platform).tests.length > 0,
    );
  },
};

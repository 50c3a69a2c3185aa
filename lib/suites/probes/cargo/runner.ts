import { writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { makePrivateDir } from '../../../system/files.ts';
import { packageFile } from '../../../system/package-files.ts';
import type { ProbeEvent } from '../events.ts';
import { canWrap, shimmedPath, toolOutput, wrapperWord } from '../native/launchers.ts';
import { recordedRuns, type RecordedRun } from '../native/recorded-runs.ts';
import { readText } from '../native/sources.ts';
import type { RunContext, Runner } from '../runner.ts';
import { binaryEvents, type CargoContext } from './binary-events.ts';
import { rustPlatform } from './cfg.ts';
import { configuredRunners } from './configured-runners.ts';
import { doctestEvents, documentedRoot } from './doctest-events.ts';
import { fileTests, isManifest, skippedDoctestEvents, uncoveredEvents } from './left-out.ts';
import { failureTexts } from './libtest.ts';
import { RustSources } from './sources.ts';

const runsDir = ({ workDir }: RunContext): string => join(workDir, 'cargo');
const sourcesOf = (context: RunContext): RustSources =>
  new RustSources(rustPlatform(readText(join(runsDir(context), 'cfg'))));
const isRustdoc = ({ program }: RecordedRun): boolean => program === 'rustdoc';

export const cargo: Runner = {
  name: 'cargo',
  command: /(?<![\w.-])cargo\s+(\+\S+\s+)?(test|t|nextest)\b/,

  async inject(env, context) {
    if (!canWrap || !context.trackedFiles.some(isManifest)) return {};
    const cargoHome = env.CARGO_HOME ?? join(env.HOME ?? '/', '.cargo');
    // The command may be the one to put rustup on PATH.
    const rustcEnv = { ...env, PATH: [env.PATH, join(cargoHome, 'bin')].join(delimiter) };
    const ask = (option: string): Promise<string> => toolOutput(['rustc', option], rustcEnv, context);
    const [about, cfg] = await Promise.all([ask('-vV'), ask('--print=cfg')]);
    const host = /^host: (.+)/m.exec(about)?.[1];
    if (!host) return {};

    const folder = makePrivateDir(runsDir(context));
    writeFileSync(join(folder, 'cfg'), cfg);
    const configured = configuredRunners(context, cargoHome, host, rustPlatform(cfg));
    if (configured) writeFileSync(join(folder, 'configured-runners'), configured);
    const variable = `CARGO_TARGET_${host.toUpperCase().replace(/\W/g, '_')}_RUNNER`;
    const { word, PATH } = wrapperWord(
      'tegate-cargo-runner.sh',
      shimmedPath(['cargo'], env, context),
      context,
    );
    // Where the gate runs inside one of its own runs, the user's settings have been moved aside already.
    const isMoved = env.TEGATE_CARGO !== undefined;
    return {
      PATH,
      [variable]: word,
      RUSTDOC: packageFile('dist/probes/tegate-rustdoc.sh'),
      TEGATE_CARGO: folder,
      TEGATE_CARGO_VARIABLE: variable,
      TEGATE_CARGO_WRAPPER: word,
      ...(!isMoved && { TEGATE_CARGO_RUNNER: env[variable], TEGATE_RUSTDOC: env.RUSTDOC }),
    };
  },

  *collect(context) {
    const runs = recordedRuns(runsDir(context));
    const unit = runs[0]?.folder;
    if (!unit) return;
    let texts: Map<string, string[]> | undefined;
    const shared: CargoContext = {
      sources: sourcesOf(context),
      covered: new Set(),
      failureText: (test) => (texts ??= failureTexts(context.stdoutFile)).get(test)?.join('') ?? '',
    };
    const version = readText(join(runsDir(context), 'version')).split(' ')[1];
    const filesWithDoctests = new Set<string>();
    function* noteFiles(events: Iterable<ProbeEvent>): Generator<ProbeEvent> {
      for (const event of events) {
        if ((event.type === 'found' || event.type === 'result') && event.file)
          filesWithDoctests.add(event.file);
        yield event;
      }
    }

    for (const run of runs) {
      yield { unit: run.folder, type: 'begin', runner: 'cargo', version, cwd: run.cwd };
      yield* isRustdoc(run) ? noteFiles(doctestEvents(run, shared)) : binaryEvents(run, shared);
    }
    const documented = runs.filter(isRustdoc).map(documentedRoot);
    // After a failure cargo stops, which is no choice of the command's.
    if (runs.every(({ status }) => status === 0))
      yield* skippedDoctestEvents(unit, context, documented, shared);
    yield* uncoveredEvents(unit, context, shared, filesWithDoctests);
  },

  testFiles(context) {
    // Once a binary has run, `collect` knows better which files it covered.
    if (recordedRuns(runsDir(context)).length > 0) return [];
    const testsOf = fileTests(context, sourcesOf(context));
    return context.candidates.filter((file) => testsOf(file).length > 0);
  },
};

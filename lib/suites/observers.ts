import type { ReportContext } from './reports/index.ts';
import { reportReaders } from './reports/index.ts';
import { EVENTS_VARIABLE, NESTED_VARIABLE, type ProbeEvent } from './probes/events.ts';
import { runners } from './probes/runners.ts';

/** Readies the suite's probes or its report reader, and returns the command's environment. */
export async function prepareObservers(
  context: ReportContext,
  baseEnv: NodeJS.ProcessEnv,
  eventsFile: string,
): Promise<NodeJS.ProcessEnv> {
  const { suite } = context;
  // The gate may itself be running inside a test, whose marks would silence this run.
  const inherited = {
    [EVENTS_VARIABLE]: undefined,
    [NESTED_VARIABLE]: undefined,
    NODE_TEST_CONTEXT: undefined,
  };
  const env: NodeJS.ProcessEnv = { ...baseEnv, ...inherited, ...suite.env };
  await reportReaders[suite.runner]?.clear(context);
  if (suite.runner !== 'auto') return env;
  env[EVENTS_VARIABLE] = eventsFile;
  for (const runner of runners) Object.assign(env, await runner.inject?.(env, context));
  return env;
}

/** The events that can only be read once the command has ended. */
export async function* lateEvents(context: ReportContext): AsyncGenerator<ProbeEvent> {
  if (context.suite.runner !== 'auto') yield* reportReaders[context.suite.runner]?.read(context) ?? [];
  else for (const runner of runners) yield* runner.collect?.(context) ?? [];
}

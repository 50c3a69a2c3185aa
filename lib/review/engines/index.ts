import { VENDOR_ENGINES, type Policy } from '../../model/policy.ts';
import { commandOf, findProgram } from './locate.ts';

export interface EngineCheck {
  ok: boolean;
  message: string;
}

/** The policy's engines that are on PATH or are commands, in its order of preference. */
export const usableEngines = (policy: Policy, env: NodeJS.ProcessEnv): string[] =>
  [...new Set(policy.review.engines)].filter(
    (name) =>
      commandOf(name, policy) !== null || (VENDOR_ENGINES.includes(name) && findProgram(name, env) !== null),
  );

/** Checks an engine's version and flags. It spends no review, so it cannot tell whether the engine is logged in. */
export async function checkEngine(
  name: string,
  policy: Policy,
  env: NodeJS.ProcessEnv,
): Promise<EngineCheck> {
  const command = commandOf(name, policy);
  if (command !== null) return { ok: true, message: `${name} is the command ${command}` };
  return (await import('./check-vendor.ts')).checkVendor(name, env);
}

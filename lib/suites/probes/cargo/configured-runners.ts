import { dirname, join, resolve } from 'node:path';
import { parse } from 'smol-toml';
import { shellQuote } from '../../../system/text.ts';
import { holds, type Platform } from '../native/condition.ts';
import { readText } from '../native/sources.ts';
import type { RunContext } from '../runner.ts';
import { cfgCondition } from './cfg.ts';
import { ancestors } from './sources.ts';

interface CargoConfig {
  target?: Record<string, { runner?: string | string[] }>;
}

/** A broken file reads as empty: cargo itself will name the fault. */
export function readToml<Shape extends object>(path: string): Partial<Shape> {
  try {
    return parse(readText(path)) as Partial<Shape>;
  } catch {
    return {};
  }
}

/**
 * The probe's runner takes precedence over any in cargo's configuration files, so it has to start those itself.
 * Returns the shell code that does, or nothing if none is configured.
 */
export function configuredRunners(
  { dir, trackedFiles }: RunContext,
  cargoHome: string,
  host: string,
  platform: Platform,
): string {
  const inner = trackedFiles
    .filter((file) => /\/\.cargo\/config(\.toml)?$/.test(file))
    .map((file) => join(dir, file, '../..'))
    .sort((a, b) => b.length - a.length);
  const places = [
    ...inner.map((folder) => ({ pattern: `${shellQuote(folder)}/*`, folder: join(folder, '.cargo') })),
    ...ancestors(dir).map((folder) => ({ pattern: '*', folder: join(folder, '.cargo') })),
    { pattern: '*', folder: cargoHome },
  ];
  const runners = places.flatMap(({ pattern, folder }) =>
    ['config', 'config.toml']
      .flatMap((name) => Object.entries(readToml<CargoConfig>(join(folder, name)).target ?? {}))
      .flatMap(([target, { runner }]) => {
        const [program, ...args] = typeof runner === 'string' ? runner.trim().split(/\s+/) : (runner ?? []);
        if (!program) return [];
        const words = [program.includes('/') ? resolve(dirname(folder), program) : program, ...args];
        return { target, branch: `${pattern}) exec ${words.map(shellQuote).join(' ')} "$@" ;;\n` };
      }),
  );
  const applicable = [
    ...runners.filter(({ target }) => target === host),
    ...runners.filter(
      ({ target }) => target.startsWith('cfg(') && holds(cfgCondition([target.slice(4, -1)]), platform),
    ),
  ];
  return applicable.length > 0
    ? `case $(pwd -P)/ in\n${applicable.map(({ branch }) => branch).join('')}esac\n`
    : '';
}

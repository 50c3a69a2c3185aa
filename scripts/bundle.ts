import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { build, transform, type BuildOptions, type TransformOptions } from 'esbuild';
import { globSync } from 'tinyglobby';

const common = {
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  mainFields: ['module', 'main'],
  metafile: true,
  logLevel: 'warning',
} satisfies BuildOptions;

const asCommonJs = {
  format: 'cjs',
  minify: true,
  supported: { 'dynamic-import': false },
  define: { 'import.meta.dirname': '__dirname', 'import.meta.url': '__filename' },
} satisfies TransformOptions;

const intoLib = { ...common, outdir: 'dist/lib', outExtension: { '.js': '.cjs' } } satisfies BuildOptions;

/** Someone waits for these on every push and merge, and one file loads faster than many chunks. */
const GATE_ENTRIES = ['lib/cli/entries/pre-push.ts', 'lib/cli/entries/merge.ts'];

/** Each of these functions returns the files that went into its bundles. */
export async function bundleGates(): Promise<string[]> {
  const { metafile } = await build({ ...intoLib, ...asCommonJs, entryPoints: GATE_ENTRIES });
  return Object.keys(metafile.inputs);
}

/** esbuild splits only ES modules, but Node starts CommonJS faster, so each chunk is converted afterwards. */
export async function bundleCommands(): Promise<string[]> {
  const { outputFiles, metafile } = await build({
    ...intoLib,
    entryPoints: globSync('lib/cli/entries/*.ts', { ignore: GATE_ENTRIES }),
    format: 'esm',
    splitting: true,
    write: false,
  });
  mkdirSync('dist/lib', { recursive: true });
  const convert = async ({ path, text }: { path: string; text: string }): Promise<void> => {
    const { code } = await transform(text, { ...asCommonJs, target: common.target });
    writeFileSync(path, code, { mode: code.startsWith('#!') ? 0o755 : 0o644 });
  };
  await Promise.all(outputFiles.map(convert));
  return Object.keys(metafile.inputs);
}

/**
 * Probes run inside other programs, so each stands alone in `dist/probes`:
 * `x.cjs.ts` becomes `x.cjs`, `x.mjs.ts` becomes `x.mjs`, and Python and sh files are copied.
 */
export async function bundleProbes(): Promise<string[]> {
  for (const file of globSync('lib/suites/probes/**/*.{py,sh}'))
    cpSync(file, `dist/probes/${basename(file)}`);
  const results = await Promise.all(
    globSync('lib/suites/probes/**/*.{cjs,mjs}.ts').map((file) =>
      build({
        ...common,
        entryPoints: [file],
        outfile: `dist/probes/${basename(file, '.ts')}`,
        format: file.endsWith('.mjs.ts') ? 'esm' : 'cjs',
        packages: 'external',
      }),
    ),
  );
  return results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
}

import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { globSync } from 'tinyglobby';

/** A digest of the source. Installs from git share one version number, so that cannot tell builds apart. */
export function writeBuildId(): void {
  const hash = createHash('sha256');
  const sources = globSync(['lib/**/*.ts', 'schemas/*', 'package.json'], { ignore: ['lib/model/generated'] });
  for (const file of sources.sort()) hash.update(readFileSync(file));
  writeFileSync(
    'lib/model/generated/build-id.js',
    `export const BUILD_ID = '${hash.digest('hex').slice(0, 16)}';\n`,
  );
  writeFileSync('lib/model/generated/build-id.d.ts', 'export declare const BUILD_ID: string;\n');
}

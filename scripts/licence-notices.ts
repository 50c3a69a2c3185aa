import { readdirSync, readFileSync, writeFileSync } from 'node:fs';

/** The bundle contains its libraries, so the package carries their licences. */
export function writeLicenceNotices(inputs: string[]): void {
  const folders = new Set(
    inputs.flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []),
  );
  writeFileSync('dist/THIRD-PARTY-LICENSES.txt', [...folders].sort().map(notice).join('\n\n'));
}

function notice(folder: string): string {
  const manifest = readFileSync(`${folder}/package.json`, 'utf8');
  const { name, version, license } = JSON.parse(manifest) as Record<string, string>;
  const texts = readdirSync(folder)
    .filter((file) => /^licen[cs]e/i.test(file))
    .map((file) => readFileSync(`${folder}/${file}`, 'utf8'));
  return [`== ${name} ${version} (${license})`, ...texts].join('\n\n');
}

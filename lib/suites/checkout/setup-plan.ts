import { execFile } from 'node:child_process';
import { readFileSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { digest, digestOfData } from '../../system/digest.ts';
import type { CheckoutRequest } from '../contract.ts';
import { reachOf } from './command-reach.ts';
import { installScripts } from './install-scripts.ts';
import { installedSources } from './installed-sources.ts';
import { detectedSetup, detectProjects, type Projects } from './projects/detect-projects.ts';
import { ProjectFiles } from './projects/project-files.ts';
import type { Entry } from './tree.ts';

export interface SetupPlan {
  /** Null: nothing to install. */
  command: string | null;
  /** Changes whenever the command has to run again. */
  key: string;
  /** The projects' own install scripts, which build from the sources and so run for every commit. */
  scripts: string | null;
  /** Whether the command itself seems to build from the sources. */
  builds: boolean;
  /** The Cargo projects whose compiled dependencies are kept. */
  crates: string[];
}

export const LOCKFILE =
  /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|bun\.lockb|go(\.work)?\.sum|pylock\.toml|[^/]+\.lock)$/;
const MANIFEST =
  /(^|\/)(package\.json|pnpm-workspace\.yaml|\.(npmrc|yarnrc(\.yml)?|pnpmfile\.[cm]js|nvmrc|tool-versions|(node|python|ruby)-version)|pyproject\.toml|setup\.(py|cfg)|Pipfile|(uv|poetry|mise|Cargo)\.toml|[^/]*(requirements|constraints)[^/]*\.(txt|in)|requirements\/[^/]+|go\.(mod|work)|rust-toolchain(\.toml)?|Gemfile|composer\.json|pom\.xml|mix\.exs|[^/]+\.(patch|prisma|gemspec|gyp|gradle(\.kts)?|csproj))$/;
const BUILDS = /(?<![\w-])(build|compile|make|tsc|generate|codegen|cmake|gradlew?|mvnw?)(?![\w-])/;
const TOOLS = /\b(node|p?npm|yarn|bun|python3?|uv|poetry|go|cargo|ruby)\b/g;

export async function planSetup(
  request: CheckoutRequest,
  dir: string,
  entries: Entry[],
  copied: string[],
): Promise<SetupPlan> {
  const { setup } = request.policy;
  if (setup === false) return { command: null, key: '', scripts: null, builds: false, crates: [] };
  const files = new ProjectFiles(
    entries.map(({ path }) => path),
    (path) => readFileSync(join(dir, path)),
    request.env.PATH,
  );
  const projects = detectProjects(files);
  const command = setup ?? detectedSetup(projects);
  const { text, paths } = setup ? reachOf(setup, files, dir) : { text: command ?? '', paths: [] };
  const isSource = within([...paths, ...installedSources(files, projects, text)]);
  const inputs = entries.filter(({ path }) => MANIFEST.test(path) || LOCKFILE.test(path) || isSource(path));
  const copiedInputs = copied
    .filter((path) => MANIFEST.test(path))
    .map((path) => digest(readFileSync(join(dir, path))));
  const tools = command ? await toolVersions(text, files, projects, dir, request.env) : [];
  const installsPackages = setup === null || /\b(p?npm|yarn|bun|make)\b/.test(text);
  return {
    command,
    key: digestOfData([command, inputs, copiedInputs, tools]),
    scripts:
      installsPackages && !text.includes('--ignore-scripts') ? installScripts(files, projects.node) : null,
    builds: setup !== null && BUILDS.test(text),
    crates: projects.cargo.filter((project) => project.setup).map(({ folder }) => folder),
  };
}

/** Matches the files at or below any of the paths, at a cost that does not grow with their number. */
function within(paths: string[]): (file: string) => boolean {
  const known = new Set(paths);
  return (file) => {
    let end = file.length;
    while (end > 0 && !known.has(file.slice(0, end))) end = file.lastIndexOf('/', end - 1);
    return end > 0 || known.has('.');
  };
}

async function toolVersions(
  text: string,
  files: ProjectFiles,
  projects: Projects,
  dir: string,
  env: NodeJS.ProcessEnv,
): Promise<string[]> {
  const tools = new Set(text.match(TOOLS));
  if (projects.node.length > 0) tools.add('node');
  if (projects.python.length > 0) tools.add('python3');
  return Promise.all(
    [...tools].map(async (tool) => {
      const path = files.findProgram(tool);
      if (!path) return '';
      // A version manager's shim stays the same when the version changes, so interpreters are asked.
      if (/^(node|python3?|ruby)$/.test(tool)) {
        return new Promise<string>((resolve) => {
          execFile(path, ['--version'], { cwd: dir, env, timeout: 30_000 }, (_error, stdout) =>
            resolve(stdout),
          );
        });
      }
      return `${realpathSync(path)} ${statSync(path).mtimeMs}`;
    }),
  );
}

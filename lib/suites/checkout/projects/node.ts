import { posix } from 'node:path';
import { LOCKS } from 'package-manager-detector/constants';
import { globMatcher } from '../../../model/globs.ts';
import {
  dig,
  isWithin,
  mayBeProject,
  relativeTo,
  strings,
  stringTable,
  type ProjectFiles,
} from './project-files.ts';

export interface NodePackage {
  folder: string;
  manifest: unknown;
  scripts: Record<string, string>;
  dependencies: Record<string, string>;
}

/** A package that is installed by itself, with its workspaces. */
export interface NodeProject extends NodePackage {
  manager: 'npm' | 'pnpm' | 'yarn' | 'yarn-berry' | 'bun';
  /** How the package manager is started. */
  program: string;
  locked: boolean;
  members: NodePackage[];
}

const MANAGERS = ['npm', 'pnpm', 'yarn', 'bun'] as const;
const LOCKFILES = Object.keys(LOCKS).filter((name) => /lock|shrinkwrap/.test(name));

export function nodeProjects(files: ProjectFiles): NodeProject[] {
  const folders = files.foldersWith('package.json');
  const taken = new Set<string>();
  const projects: NodeProject[] = [];
  for (const folder of folders.filter(mayBeProject)) {
    if (taken.has(folder)) continue;
    const top = readPackage(files, folder);
    const tool = packageManager(files, top);
    // Without a lockfile or tests, a package inside another is a marker (`"type": "module"`) or a local library.
    const nested = projects.some((project) => isWithin(project.folder, folder));
    if (nested && !tool.locked && !top.scripts.test) continue;
    const isMember = globMatcher(workspaceGlobs(files, top));
    const members = folders.filter(
      (other) => other !== folder && isWithin(folder, other) && isMember(relativeTo(folder, other)),
    );
    for (const member of members) taken.add(member);
    projects.push({ ...top, ...tool, members: members.map((member) => readPackage(files, member)) });
  }
  return projects;
}

/** Null where there is nothing to install, so that such a project needs no network. */
export function nodeSetup(project: NodeProject): string | null {
  const { manager, program, locked, members, dependencies } = project;
  // Yarn's berry line runs no script before an install.
  if (members.length + Object.keys(dependencies).length === 0 && manager !== 'yarn-berry') return null;
  const [frozen, loose] = {
    npm: ['ci --no-audit --no-fund', 'install --no-package-lock --no-audit --no-fund'],
    pnpm: ['install --frozen-lockfile', 'install --no-frozen-lockfile'],
    yarn: ['install --frozen-lockfile', 'install --no-lockfile'],
    'yarn-berry': ['install --immutable', 'install --no-immutable'],
    bun: ['install --frozen-lockfile', 'install'],
  }[manager];
  return `${program} ${locked ? frozen : loose}`;
}

/** The folders and tarballs of the repository that packages depend on with `file:`. */
export const localDependencies = ({ folder, dependencies }: NodePackage): string[] =>
  Object.values(dependencies)
    .filter((range) => /^(file:|\.\.?\/)/.test(range))
    .map((range) => posix.join(folder, range.replace(/^file:/, '')).replace(/\/$/, ''));

export function readPackage(files: ProjectFiles, folder: string): NodePackage {
  const manifest = files.data(folder, 'package.json');
  const dependencies = [
    'peerDependencies',
    'optionalDependencies',
    'dependencies',
    'devDependencies',
  ].flatMap((kind) => Object.entries(stringTable(dig(manifest, kind))));
  const scripts = stringTable(dig(manifest, 'scripts'));
  return { folder, manifest, scripts, dependencies: Object.fromEntries(dependencies) };
}

function workspaceGlobs(files: ProjectFiles, { folder, manifest }: NodePackage): string[] {
  return [
    dig(files.data(folder, 'pnpm-workspace.yaml'), 'packages'),
    dig(manifest, 'workspaces'),
    dig(manifest, 'workspaces', 'packages'),
  ]
    .flatMap(strings)
    .map((glob) => glob.replace(/\/$/, ''));
}

function packageManager(
  files: ProjectFiles,
  { folder, manifest }: NodePackage,
): Pick<NodeProject, 'manager' | 'program' | 'locked'> {
  const [pinned, version = ''] = (strings(dig(manifest, 'packageManager'))[0] ?? '').split('@');
  const signs = Object.keys(LOCKS).filter((name) => files.has(folder, name));
  const named = [
    pinned,
    dig(manifest, 'devEngines', 'packageManager', 'name'),
    ...signs.map((name) => LOCKS[name]),
  ];
  const name = named.flatMap((found) => MANAGERS.filter((known) => known === found))[0] ?? 'npm';
  const locked = LOCKFILES.some((lockfile) => LOCKS[lockfile] === name && files.has(folder, lockfile));
  const berry =
    name === 'yarn' &&
    (/^([2-9]|\d\d)/.test(version) ||
      files.has(folder, '.yarnrc.yml') ||
      files.text(folder, 'yarn.lock').includes('\n__metadata:'));
  const manager = berry ? 'yarn-berry' : name;
  const isInstalled = name === 'npm' || files.findProgram(name) !== null;
  return { manager, program: isInstalled ? name : throughNpx(manager, version), locked };
}

/** Unlike `corepack pnpm`, this also puts the manager on PATH for scripts that call it. */
function throughNpx(manager: NodeProject['manager'], pinned: string): string {
  // The defaults are the newest lines that run on Node 20.
  const fallback = { npm: '10', pnpm: '10', yarn: '1', 'yarn-berry': '4', bun: '1' }[manager];
  const version = /^\d+\.\d+\.\d+/.exec(pinned)?.[0] ?? fallback;
  return `npx --yes ${manager === 'yarn-berry' ? '@yarnpkg/cli-dist' : manager}@${version}`;
}

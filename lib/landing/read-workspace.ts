import { posix } from 'node:path';
import { parse } from 'yaml';
import { groupBy } from '../model/collections.ts';
import { globMatcher } from '../model/globs.ts';
import { decodeText } from '../system/decode.ts';
import { listTree, readObjects } from '../system/git-objects.ts';
import type { GitPlace } from '../system/git.ts';
import { enclosing, isWorkspaceManifest, type WorkspacePackage } from './workspace-graph.ts';

const DEPENDENCY_FIELDS = ['dependencies', 'devDependencies', 'peerDependencies', 'optionalDependencies'];

/** The packages of every npm, pnpm and yarn workspace in a tree. */
export function readWorkspace(place: GitPlace, tree: string): WorkspacePackage[] {
  const files = listTree(place, tree);
  const paths = files.filter((path) => isWorkspaceManifest(path) && !path.includes('node_modules/'));
  const objects = readObjects(
    place,
    paths.map((path) => `${tree}:${path}`),
  );
  const manifests = paths.map((path) => ({
    isPackage: path.endsWith('.json'),
    folder: posix.dirname(path),
    fields: parseManifest(path, objects.get(`${tree}:${path}`)?.content),
  }));

  const isMember = globMatcher(
    manifests.flatMap(({ isPackage, folder, fields }) => {
      const listed = isPackage
        ? (asObject(fields.workspaces).packages ?? fields.workspaces)
        : fields.packages;
      const globs = Array.isArray(listed) ? listed.map((glob) => String(glob).replace(/\/$/, '')) : [];
      return globs.map((glob) =>
        glob.startsWith('!') ? `!${posix.join(folder, glob.slice(1))}` : posix.join(folder, glob),
      );
    }),
  );
  const members = manifests.filter(
    ({ isPackage, folder }) => isPackage && folder !== '.' && isMember(folder),
  );
  const folders = new Set(members.map(({ folder }) => folder));
  const filesByFolder = groupBy(files, (path) => enclosing(folders, path));
  return members.map(({ folder, fields }) => ({
    folder,
    name: typeof fields.name === 'string' ? fields.name : folder,
    dependencies: dependenciesOf(folder, fields),
    files: filesByFolder.get(folder) ?? [],
  }));
}

function dependenciesOf(folder: string, fields: Record<string, unknown>): string[] {
  return DEPENDENCY_FIELDS.flatMap((field) => Object.entries(asObject(fields[field]))).flatMap(
    ([name, version]) => {
      const [, path] = /^(?:file:|link:|portal:|workspace:(?=\.))(.*?)\/?$/.exec(String(version)) ?? [];
      const [, alias] = /^(?:workspace|npm):(@?[^@]+)@/.exec(String(version)) ?? [];
      return [name, ...(path ? [posix.join(folder, path)] : []), ...(alias ? [alias] : [])];
    },
  );
}

function parseManifest(path: string, bytes?: Buffer): Record<string, unknown> {
  const text = decodeText(bytes ?? Buffer.alloc(0));
  try {
    return asObject(path.endsWith('.json') ? JSON.parse(text) : parse(text, { logLevel: 'error' }));
  } catch {
    // Fixtures hold broken manifests on purpose; a real one fails setup.
    return {};
  }
}

const asObject = (value: unknown): Record<string, unknown> =>
  typeof value === 'object' && value !== null ? (value as Record<string, unknown>) : {};

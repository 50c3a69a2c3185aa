import { cargoProjects, type CargoProject } from './cargo.ts';
import { goModules, type GoModule } from './go.ts';
import { nodeProjects, nodeSetup, type NodeProject } from './node.ts';
import { inFolder, type ProjectFiles } from './project-files.ts';
import { pythonProjects, type PythonProject } from './python.ts';

export interface Projects {
  node: NodeProject[];
  python: PythonProject[];
  go: GoModule[];
  cargo: CargoProject[];
}

export const detectProjects = (files: ProjectFiles): Projects => ({
  node: nodeProjects(files),
  python: pythonProjects(files),
  go: goModules(files),
  cargo: cargoProjects(files),
});

/** One command that installs the dependencies of every project; null if none has any. */
export function detectedSetup({ node, python, go, cargo }: Projects): string | null {
  const steps = [
    ...node.map((project) => ({ ...project, setup: nodeSetup(project) })),
    ...python,
    ...go,
    ...cargo,
  ];
  return steps.flatMap(({ folder, setup }) => (setup ? inFolder(folder, setup) : [])).join(' && ') || null;
}

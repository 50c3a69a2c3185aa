import { copyFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { makePrivateDir } from '../../../system/files.ts';
import { packageFile } from '../../../system/package-files.ts';
import { shimmedPath } from '../native/launchers.ts';
import type { RunContext, Runner } from '../runner.ts';
import { pytestFiles } from './test-files.ts';

const PLUGIN = 'tegate_probe';
const LAUNCHERS = [
  'pytest',
  'py.test',
  'python',
  'python3',
  'coverage',
  'uv',
  'poetry',
  'pdm',
  'pipenv',
  'hatch',
];
const PATH_HOOK = `import os, sys; os.environ.get("TEGATE_PYTEST") and sys.path.append(os.environ["TEGATE_PYTEST"])\n`;
const TOX_OVERRIDE = 'testenv.pass_env+=TEGATE_*,PYTEST_PLUGINS,PYTHONPATH';

const pluginDir = ({ workDir }: RunContext): string => join(workDir, 'pytest');

export const pytest: Runner = {
  name: 'pytest',
  command: /(?<![\w.-])(pytest|py\.test)(?![\w.-])/,

  inject(env, context) {
    if (!context.trackedFiles.some((file) => file.endsWith('.py'))) return {};
    const folder = makePrivateDir(pluginDir(context));
    copyFileSync(packageFile('dist/probes', `${PLUGIN}.py`), join(folder, `${PLUGIN}.py`));
    hookVirtualEnvironments(context);
    return {
      TEGATE_PYTEST: folder,
      PYTHONPATH: appended(env.PYTHONPATH, delimiter, folder),
      PYTEST_PLUGINS: appended(env.PYTEST_PLUGINS, ',', PLUGIN),
      TOX_OVERRIDE: appended(env.TOX_OVERRIDE, ';', TOX_OVERRIDE),
      PATH: shimmedPath(LAUNCHERS, env, context),
    };
  },

  testFiles: (context) => pytestFiles(context, pluginDir(context)),
};

const appended = (list: string | undefined, separator: string, item: string): string =>
  list ? list + separator + item : item;

/** `PYTHONPATH=src .venv/bin/pytest` passes no shim, so the checkout's own environments learn the way. */
function hookVirtualEnvironments({ dir }: RunContext): void {
  const options = { dot: true, absolute: true, followSymbolicLinks: false, expandDirectories: false };
  const ignore = ['**/node_modules', '.git'];
  for (const config of globSync('**/pyvenv.cfg', { ...options, cwd: dir, deep: 3, ignore })) {
    const folders = globSync('{lib/*,Lib}/site-packages', {
      ...options,
      cwd: dirname(config),
      onlyDirectories: true,
    });
    for (const folder of folders) writeFileSync(join(folder, `${PLUGIN}.pth`), PATH_HOOK);
  }
}

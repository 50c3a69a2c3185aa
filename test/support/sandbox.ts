import { execFileSync, spawn, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { stringify } from 'yaml';

export const projectRoot = resolve(import.meta.dirname, '../..');

const AI_CLIS = [
  'claude',
  'codex',
  'gemini',
  'copilot',
  'opencode',
  'cursor-agent',
  'amp',
  'aider',
  'tegate-hooks',
];
const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'tegate-test-')));
process.on('exit', () => fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));

function once(make) {
  let value;
  return () => (value ??= make());
}

/** Links to every program on this machine's PATH but the AI CLIs, so that no test can reach a real one. */
const systemBin = once(() => {
  const bin = join(scratch, 'system-bin');
  fs.mkdirSync(bin);
  const seen = new Set(AI_CLIS);
  const folders = [dirname(process.execPath), ...process.env.PATH.split(delimiter)];
  // TEGATE_TEST_GIT names another git to run the scenarios with.
  const programs = [process.env.TEGATE_TEST_GIT ?? []].flat().map((path) => ['git', path]);
  for (const folder of folders.filter((path) => !path.includes('node_modules') && fs.existsSync(path))) {
    programs.push(...fs.readdirSync(folder).map((name) => [name, resolve(folder, name)]));
  }
  for (const [name, path] of programs) {
    if (!seen.has(name)) fs.symlinkSync(path, join(bin, name));
    seen.add(name);
  }
  return bin;
});

/** The tarball that `npm pack` makes of the last build. */
export const packedTarball = once(() => {
  // Packing a copy without scripts keeps `prepare` from rebuilding under other tests' feet.
  const copy = join(scratch, 'unpacked-source');
  const manifest = JSON.parse(fs.readFileSync(join(projectRoot, 'package.json'), 'utf8'));
  for (const name of manifest.files.filter((file) => fs.existsSync(join(projectRoot, file)))) {
    fs.cpSync(join(projectRoot, name), join(copy, name), { recursive: true });
  }
  fs.writeFileSync(join(copy, 'package.json'), JSON.stringify({ ...manifest, scripts: {} }));
  const name = execFileSync('npm', ['pack', '--silent', '--pack-destination', scratch], { cwd: copy });
  return join(scratch, name.toString().trim());
});

export const packedPackage = once(() => {
  execFileSync('tar', ['-xzf', packedTarball(), '-C', scratch]);
  return join(scratch, 'package');
});

/** A scratch HOME and an environment built from nothing, with `bin` first on PATH for stand-ins. */
export class Sandbox {
  root = fs.mkdtempSync(join(scratch, 'box-'));
  home = join(this.root, 'home');
  bin = join(this.root, 'bin');
  env: Record<string, string> = {
    HOME: this.home,
    PATH: [this.bin, systemBin()].join(delimiter),
    TMPDIR: join(this.root, 'tmp'),
    LANG: 'C.UTF-8',
    GIT_CONFIG_NOSYSTEM: '1',
    npm_config_offline: 'true',
    npm_config_audit: 'false',
    npm_config_update_notifier: 'false',
  };

  constructor() {
    for (const folder of [this.home, this.bin, this.env.TMPDIR]) fs.mkdirSync(folder);
    const config = '[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n';
    fs.writeFileSync(join(this.home, '.gitconfig'), config);
  }

  /** Puts the packed `tegate-hooks` on PATH. */
  withGate() {
    const link = join(this.bin, 'tegate-hooks');
    if (!fs.existsSync(link)) fs.symlinkSync(join(packedPackage(), 'dist/lib/main.cjs'), link);
    return this;
  }

  standIn(name, script) {
    fs.writeFileSync(join(this.bin, name), script, { mode: 0o755 });
  }

  folder(name) {
    const path = join(this.root, name);
    fs.mkdirSync(path, { recursive: true });
    return new Folder(this, path);
  }

  repository(name = 'project', ...initArgs) {
    const folder = this.folder(name);
    folder.git('init', '--quiet', ...initArgs);
    return folder;
  }
}

export class Folder {
  constructor(
    public sandbox: Sandbox,
    public path: string,
  ) {}

  /** Runs a program. `output` is stdout and stderr together. */
  run(argv, { env = {}, input = '' } = {}) {
    const options = { cwd: this.path, env: { ...this.sandbox.env, ...env }, input, maxBuffer: 2 ** 28 };
    const { status, stdout, stderr, error } = spawnSync(argv[0], argv.slice(1), {
      ...options,
      timeout: 110_000,
    });
    if (error && error.code !== 'EPIPE') throw error;
    return { code: status, stdout: String(stdout), stderr: String(stderr), output: `${stdout}${stderr}` };
  }

  /** As `run`, for programs that have to overlap or that talk to a server in this process. */
  start(argv, { env = {}, input = '' } = {}) {
    const child = spawn(argv[0], argv.slice(1), { cwd: this.path, env: { ...this.sandbox.env, ...env } });
    const text = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr']) child[name].on('data', (chunk) => (text[name] += chunk));
    child.stdin.on('error', () => {}).end(input);
    const ended = new Promise((done) =>
      child.on('close', (code) => done({ code, ...text, output: text.stdout + text.stderr })),
    );
    return Object.assign(ended, { child });
  }

  sh(command, options?) {
    return this.run(['sh', '-c', command], options);
  }

  /** Runs git, which has to succeed, and returns its trimmed output. */
  git(...args) {
    const { code, stdout, output } = this.run(['git', ...args]);
    if (code !== 0) throw new Error(`git ${args.join(' ')} exited ${code}:\n${output}`);
    return stdout.trim();
  }

  gate(...args) {
    this.sandbox.withGate();
    return this.run(['tegate-hooks', ...args]);
  }

  gateJson(...args) {
    const result = this.gate(...args, '--json');
    return { ...result, json: JSON.parse(result.stdout) };
  }

  /** Runs the gate on a pseudo-terminal, as a person who types `answer`. */
  gateAsPerson(args, { answer = 'y\n', env = {} } = {}) {
    this.sandbox.withGate();
    const command = ['tegate-hooks', ...args].map((word) => `'${word.replaceAll("'", `'\\''`)}'`).join(' ');
    const script =
      process.platform === 'darwin' ? `script -q /dev/null ${command}` : 'script -qec "$COMMAND" /dev/null';
    return this.sh(`cat | ${script}`, { input: answer, env: { NO_COLOR: '1', COMMAND: command, ...env } });
  }

  /** Writes files by relative path: text as it is, an object as YAML or JSON, and null to delete. */
  write(files) {
    for (const [name, content] of Object.entries(files)) {
      const path = join(this.path, name);
      fs.mkdirSync(dirname(path), { recursive: true });
      if (content === null) fs.rmSync(path, { force: true });
      else
        fs.writeFileSync(path, serialise(name, content), {
          mode: String(content).startsWith('#!') ? 0o755 : 0o644,
        });
    }
    return this;
  }

  read(name) {
    return fs.readFileSync(join(this.path, name), 'utf8');
  }

  /** Writes the files, commits everything and returns the commit. */
  commit(files = {}, { message = 'Change', env = {} } = {}) {
    this.write(files).git('add', '--all');
    const { code, output } = this.run(['git', 'commit', '--quiet', '--allow-empty', '-m', message], { env });
    if (code !== 0) throw new Error(`git commit exited ${code}:\n${output}`);
    return this.git('rev-parse', 'HEAD');
  }
}

function serialise(name, content) {
  if (typeof content === 'string' || Buffer.isBuffer(content)) return content;
  return /\.ya?ml$/.test(name) ? stringify(content) : `${JSON.stringify(content, null, 2)}\n`;
}

export async function until(condition, what = String(condition)) {
  const deadline = Date.now() + 60_000;
  while (!(await condition())) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}`);
    await sleep(50);
  }
}

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { runProcess } from '../../lib/system/process.ts';
import { isRunning } from '../support/processes.ts';
import { Sandbox, until } from '../support/sandbox.ts';

function request(command, extra = {}) {
  const { root, env } = new Sandbox();
  return { command, cwd: root, env, stdoutFile: join(root, 'log'), timeoutMs: 60_000, ...extra };
}

describe('runProcess', () => {
  for (const [command, extra, end] of [
    ['exit 3', {}, { how: 'exited', exitCode: 3 }],
    ['exit 0', { input: 'unread'.repeat(100_000) }, { how: 'exited', exitCode: 0 }],
    ['kill -s TERM $$', {}, { how: 'killed', signal: 'SIGTERM' }],
    ['sleep 100', { timeoutMs: 100 }, { how: 'timed_out' }],
  ]) {
    it(`says how "${command}" ended`, async () => {
      expect(await runProcess(request(command, extra))).to.eql(end);
    });
  }

  it('passes input and arguments as they are', async () => {
    const asked = request(['sh', '-c', 'cat; echo "$1" >&2', 'sh', '$(false) "x"'], { input: 'in\n' });
    await runProcess(asked);
    expect(readFileSync(asked.stdoutFile, 'utf8')).to.equal('in\n$(false) "x"\n');
  });

  it('leaves no grandchild behind, even one in a session of its own', async () => {
    const detach = `const c = require('child_process').spawn('sleep', ['100'], { detached: true, stdio: 'ignore' }); c.unref(); console.log(String(c.pid))`;
    const asked = request(
      `sleep 100 & echo $!; ${process.platform === 'linux' ? `node -e "${detach}"` : ''}`,
    );
    await runProcess(asked);
    const pids = readFileSync(asked.stdoutFile, 'utf8').trim().split('\n').map(Number);
    expect(pids[0]).to.be.above(1);
    await until(() => !pids.some(isRunning));
  });

  it('throws the reason of an abort', async () => {
    const signal = AbortSignal.timeout(100);
    expect(await runProcess(request('sleep 100', { signal })).catch((error) => error)).to.equal(
      signal.reason,
    );
  });
});

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect } from 'chai';
import { onFeature, testFile } from '../../support/project.ts';
import { Sandbox } from '../../support/sandbox.ts';

/** Moves folders onto a small tmpfs in a mount namespace, and returns a shell that runs in there. */
async function smallDisk(repo, folders) {
  const disk = repo.sandbox.folder('disk').path;
  const binds = folders.map(
    (folder, index) =>
      `mkdir -p ${folder} && cp -a ${folder} ${disk}/${index} && mount --bind ${disk}/${index} ${folder}`,
  );
  const script = [`mount -t tmpfs -o size=16m none ${disk}`, ...binds, 'echo ready', 'read -r _'].join(
    ' && ',
  );
  const holder = spawn('unshare', ['--mount', 'sh', '-c', script], { stdio: ['pipe', 'pipe', 'inherit'] });
  await once(holder.stdout, 'data');
  const sh = (command) =>
    repo.run([
      'nsenter',
      '--mount',
      '--target',
      `${holder.pid}`,
      'sh',
      '-c',
      `cd ${repo.path} && ${command}`,
    ]);
  const fill = (spareKib) => sh(`cat /dev/zero > ${disk}/filler; truncate -s -${spareKib}K ${disk}/filler`);
  return { sh, fill, free: () => sh(`rm ${disk}/filler`), close: () => holder.stdin.end() };
}

describe('a full disk', () => {
  for (const spareKib of [0, 8, 16, 32, 64, 200]) {
    it(`with ${spareKib} KiB to spare allows nothing bad, and recovers once there is room`, async () => {
      const sandbox = new Sandbox();
      const { repo } = onFeature({ sandbox });
      repo.gate('install');
      const disk = await smallDisk(repo, [
        `${repo.path}/.git/tegate`,
        `${sandbox.home}/tegate-hooks-cache`,
        sandbox.env.TMPDIR,
      ]);
      try {
        for (const [body, verdict] of [
          ['throw new Error()', 1],
          ['', 0],
        ]) {
          disk.fill(spareKib);
          repo.write({ 'test/b.test.js': testFile(['new', body]) });
          expect(disk.sh('git add . && git commit -m Change').code).to.equal(0);
          const { code, output } = disk.sh('tegate-hooks wait');
          expect(code, output).to.be.oneOf([verdict, 3]);
          expect(output).to.not.match(/^\s+at .*\.cjs/m);
          if (verdict) expect(disk.sh('git push origin feature').code).to.equal(1);
          disk.free();
          const again = disk.sh('tegate-hooks run');
          expect(again.code, again.output).to.equal(verdict);
        }
      } finally {
        disk.close();
      }
    });
  }
});

import { join } from 'node:path';
import type { Folder, Sandbox } from '../../support/sandbox.ts';

/** A new SSH key, its line for an allowed-signers file, and a way to have a clone sign with it. */
export function newKey(sandbox: Sandbox, name: string) {
  const folder = sandbox.folder('home/keys');
  folder.run(['ssh-keygen', '-q', '-t', 'ed25519', '-N', '', '-C', '', '-f', name]);
  const publicKey = folder.read(`${name}.pub`).trim();
  return {
    path: join(folder.path, name),
    publicKey,
    line: `${name}@example.invalid ${publicKey}\n`,
    useIn(repo: Folder) {
      repo.git('config', 'gpg.format', 'ssh');
      repo.git('config', 'user.signingKey', `~/keys/${name}.pub`);
    },
  };
}

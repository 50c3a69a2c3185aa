import { spawnSync, type SpawnSyncReturns } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { GateError } from '../system/errors.ts';
import { gitOrNull, splitLines, type GitPlace } from '../system/git.ts';

/** Keeps a signature on a commit or a file from passing for one on records. */
const NAMESPACE = 'tegate';
const LITERAL_KEY = /^(key::|(?=ssh-\S+ ))/;

export const SET_KEY_STEP = 'git config gpg.format ssh && git config user.signingKey ~/.ssh/id_ed25519.pub';

/** The SSH key that git would sign with: a file, or a public key whose other half an agent holds. */
export function signingKey(place: GitPlace): string | null {
  if (gitOrNull(place, ['config', 'gpg.format']) !== 'ssh') return null;
  const key = gitOrNull(place, ['config', '--type=path', 'user.signingKey']);
  const command = key ? null : gitOrNull(place, ['config', 'gpg.ssh.defaultKeyCommand']);
  if (!command) return key;
  const [first = ''] = splitLines(run(place, 'sh', ['-c', command]).stdout);
  return LITERAL_KEY.test(first) ? first : null;
}

/** Returns the signature on one line, without its armour. */
export function sign(place: GitPlace, key: string, text: string): string {
  const program = gitOrNull(place, ['config', '--type=path', 'gpg.ssh.program']) ?? 'ssh-keygen';
  return withFiles((file) => {
    const keyArgs = LITERAL_KEY.test(key) ? [file('key', key.replace(LITERAL_KEY, '')), '-U'] : [key];
    const path = file('statement', text);
    const { status, stderr } = run(place, program, ['-Y', 'sign', '-n', NAMESPACE, '-f', ...keyArgs, path]);
    if (status !== 0) {
      const message = `Could not sign with ${key}: ${stderr.trim()}`;
      throw new GateError('no_answer', message, 'check user.signingKey, or load the key with ssh-add');
    }
    return readFileSync(`${path}.sig`, 'utf8').replace(/-----[A-Z ]+-----|\s/g, '');
  });
}

export type SignatureCheck = { signer: string } | { fault: string };

/** `allowedSigners` is the text of an allowed-signers file. */
export function checkSignature(
  place: GitPlace,
  allowedSigners: string,
  { text, signature }: { text: string; signature: string },
): SignatureCheck {
  return withFiles((file) => {
    const armoured = `-----BEGIN SSH SIGNATURE-----\n${signature}\n-----END SSH SIGNATURE-----\n`;
    const files = ['-f', file('signers', allowedSigners), '-s', file('signature', armoured)];
    const found = run(place, 'ssh-keygen', ['-Y', 'find-principals', ...files]);
    const principals = found.status === 0 ? splitLines(found.stdout) : [];
    if (principals.length === 0) return { fault: 'from an unknown signer' };
    const verifies = (principal: string): boolean =>
      run(place, 'ssh-keygen', ['-Y', 'verify', '-n', NAMESPACE, '-I', principal, ...files], text).status ===
      0;
    const signer = principals.find(verifies);
    return signer
      ? { signer }
      : { fault: `altered after signing, or its key may not sign in the namespace "${NAMESPACE}"` };
  });
}

/** Not through `runProcess`, whose children have no terminal on which to ask for a passphrase. */
function run(place: GitPlace, program: string, args: string[], input?: string): SpawnSyncReturns<string> {
  const result = spawnSync(program, args, { cwd: place.cwd, env: place.env, input, encoding: 'utf8' });
  if (result.error && result.status === null) {
    const message = `${program} could not run: ${result.error.message}`;
    throw new GateError('no_answer', message, 'install OpenSSH 8.2 or later, which has ssh-keygen -Y');
  }
  return result;
}

function withFiles<T>(use: (file: (name: string, content: string) => string) => T): T {
  const folder = mkdtempSync(join(tmpdir(), 'tegate-signature-'));
  try {
    return use((name, content) => {
      writeFileSync(join(folder, name), content);
      return join(folder, name);
    });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

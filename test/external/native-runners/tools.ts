import { homedir } from 'node:os';
import { join } from 'node:path';

const root = join(process.env.TEGATE_TOOLS ?? join(homedir(), '.cache/tegate-hooks-tools'), 'native-runners');

export const toolBin = (name: string) => join(root, name, 'bin');

/** A scratch HOME has neither rustup's toolchains nor a compiled Go standard library. */
export const toolEnv = {
  RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), '.rustup'),
  GOCACHE: join(root, 'go-cache'),
  GOPROXY: 'off',
  CARGO_NET_OFFLINE: 'true',
};

export const AWKWARD_FOLDER = `it's a "project"`;

/** Each test as `file name`. */
export const idsOf = ({ inventory }) =>
  inventory.flatMap(({ file, tests }) => tests.map(({ name }) => `${file} ${name}`));

export const causesOf = ({ receipt }) =>
  receipt.omissions.map(({ file, tests, filter }) => [file, ...tests, filter].join(' ').trim());

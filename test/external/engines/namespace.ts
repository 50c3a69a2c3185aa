import { join } from 'node:path';

/** Where the model server answers inside the namespace. */
export const MODEL_URL = 'http://127.0.0.1:8399';

/**
 * The start of a command line that runs the rest in a new network namespace. That has only a loopback
 * interface, on which MODEL_URL leads to the model server's Unix socket.
 */
export const inNamespace = (socket: string): string[] => [
  'unshare',
  process.getuid() === 0 ? '-n' : '-rn',
  'sh',
  '-c',
  'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"',
  'sh',
  process.execPath,
  join(import.meta.dirname, 'loopback-bridge.mjs'),
  new URL(MODEL_URL).port,
  socket,
];

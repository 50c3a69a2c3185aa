import type { EventEmitter } from 'node:events';

/** A test, a hook, or what mocha makes up to carry an uncaught error. */
export interface Runnable {
  type?: string;
  title: string;
  file?: string;
  parent?: Suite;
  titlePath(): string[];
  fullTitle(): string;
  isPending(): boolean;
  currentRetry(): number;
  retriedTest?(): Runnable | undefined;
}

export interface Suite extends EventEmitter {
  file?: string;
  parent?: Suite;
  addTest(test: Runnable): unknown;
  addSuite(suite: Suite): unknown;
  eachTest(visit: (test: Runnable) => void): unknown;
}

export interface Runner extends EventEmitter {
  suite: Suite;
  _grep: RegExp;
  _defaultGrep: RegExp;
  _invert?: boolean;
  _opts?: { dryRun?: boolean };
  run(): unknown;
}

export interface Mocha {
  suite: Suite;
  files: string[];
  version?: string;
  options: { parallel?: boolean };
  ui(): unknown;
  loadFiles(): unknown;
  loadFilesAsync(): Promise<unknown>;
  run(): Runner;
}

export interface MochaExports {
  prototype: Mocha;
  Runner?: { prototype: Runner };
  Suite?: { prototype: Suite };
}

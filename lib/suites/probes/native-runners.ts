import type { Runner } from './runner.ts';

export const nativeRunners: Runner[] = [];

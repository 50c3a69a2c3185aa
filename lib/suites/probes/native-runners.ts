import { cargo } from './cargo/runner.ts';
import { go } from './go/runner.ts';
import { pytest } from './pytest/runner.ts';
import type { Runner } from './runner.ts';

export const nativeRunners: Runner[] = [pytest, go, cargo];

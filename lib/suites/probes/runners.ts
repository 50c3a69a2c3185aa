import { nativeRunners } from './native-runners.ts';
import type { Runner } from './runner.ts';

export const runners: Runner[] = [...nativeRunners];

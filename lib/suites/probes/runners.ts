import { jsRunners } from './js/js-runners.ts';
import { nativeRunners } from './native-runners.ts';
import type { Runner } from './runner.ts';

export const runners: Runner[] = [...jsRunners, ...nativeRunners];

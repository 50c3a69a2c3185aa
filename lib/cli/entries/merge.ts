import { merge } from '../hooks/merge.ts';
import { runGateHook } from '../hooks/run-gate-hook.ts';

runGateHook(merge);

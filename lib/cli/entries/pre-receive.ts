import { preReceive } from '../hooks/pre-receive.ts';
import { runGateHook } from '../hooks/run-gate-hook.ts';

runGateHook(preReceive);

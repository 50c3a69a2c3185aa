import { prePush } from '../hooks/pre-push.ts';
import { runGateHook } from '../hooks/run-gate-hook.ts';

runGateHook(() => prePush(process.argv[2] ?? 'origin'));

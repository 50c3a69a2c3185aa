import { prePush } from '../hooks/pre-push.ts';
import { runMain } from '../run-main.ts';

runMain(() => prePush(process.argv[2] ?? 'origin'));

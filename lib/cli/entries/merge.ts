import { merge } from '../hooks/merge.ts';
import { runMain } from '../run-main.ts';

runMain(merge);

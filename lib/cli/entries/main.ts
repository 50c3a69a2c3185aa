#!/usr/bin/env node
import { runProgram } from '../program.ts';
import { runMain } from '../run-main.ts';

runMain(() => runProgram(process.argv));

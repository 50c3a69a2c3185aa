import { runGateHook } from '../hooks/run-gate-hook.ts';
import { readAgentEvent } from '../hooks/agent/event.ts';
import { runMain } from '../run-main.ts';

const [engine = '', moment, session = ''] = process.argv.slice(2);
const event = (): ReturnType<typeof readAgentEvent> => readAgentEvent(engine, session);

if (moment === 'before')
  runGateHook(async () => (await import('../hooks/agent/before.ts')).beforeCommand(event()));
else if (moment === 'stop') runMain(async () => (await import('../hooks/agent/stop.ts')).beforeStop(event()));
else runMain(async () => (await import('../hooks/agent/after.ts')).afterCommand(event()));

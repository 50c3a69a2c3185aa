// A script in place of an AI reviewer: it knows the one bug that the demo plants.
import { readFileSync } from 'node:fs';
import { env, stdout } from 'node:process';

const lines = readFileSync(`${env.TEGATE_SNAPSHOT}/session.mjs`, 'utf8').split('\n');
const line = lines.findIndex((text) => text.includes('expiresAt < now')) + 1;
const finding = { severity: 'blocker', file: 'session.mjs', line, message: 'Expired sessions pass, and live ones fail.' };

stdout.write(
  JSON.stringify({
    commit: env.TEGATE_COMMIT,
    verdict: line ? 'CHANGES_REQUIRED' : 'ACCEPT',
    summary: line ? 'The expiry check is the wrong way round.' : 'The expiry check is right.',
    findings: line ? [finding] : [],
  }),
);

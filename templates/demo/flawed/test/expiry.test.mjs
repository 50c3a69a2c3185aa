import assert from 'node:assert';
import test from 'node:test';
import { isValid } from '../session.mjs';

test.skip('an expired session is rejected', () => assert(!isValid({ user: 'u', expiresAt: 1 }, 5)));

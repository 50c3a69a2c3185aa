import assert from 'node:assert';
import test from 'node:test';
import { isValid } from '../session.mjs';

test('a session without a user is rejected', () => assert(!isValid({ expiresAt: 9 }, 5)));

import assert from 'node:assert';
import test from 'node:test';
import { isValid } from '../session.mjs';

test('an expired session is rejected', () => assert(!isValid({ user: 'u', expiresAt: 1 }, 5)));
test('a live session is accepted', () => assert(isValid({ user: 'u', expiresAt: 9 }, 5)));

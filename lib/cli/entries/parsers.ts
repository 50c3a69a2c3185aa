// An entry of its own, so that synchronous code can load the parsers only for what it has not seen before.
export * from '../../landing/parsers.ts';

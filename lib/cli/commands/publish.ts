export function publish(): never {
  throw new Error('publish is not built yet.');
}

export function publishAheadOfPush(...args: unknown[]): never {
  throw new Error(`Publishing is not built yet (${args.length}).`);
}

export function packetPage(...args: unknown[]): never {
  throw new Error(`This format is not built yet (${args.length}).`);
}

export function verify(): never {
  throw new Error('verify is not built yet.');
}

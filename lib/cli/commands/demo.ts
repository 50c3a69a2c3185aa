export function demo(): never {
  throw new Error('demo is not built yet.');
}

export function doctor(): never {
  throw new Error('doctor is not built yet.');
}

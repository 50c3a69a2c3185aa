export function status(): never {
  throw new Error('status is not built yet.');
}

export function install(): never {
  throw new Error('install is not built yet.');
}

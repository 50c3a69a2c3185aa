export function uninstall(): never {
  throw new Error('uninstall is not built yet.');
}

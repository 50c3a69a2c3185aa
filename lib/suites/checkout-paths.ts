import { isAbsolute, relative, resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { stripVTControlCharacters } from 'node:util';

const MESSAGE_LIMIT = 2000;

/** Takes the checkout's location out of paths and text, so that ids are the same on every machine. */
export class CheckoutPaths {
  private readonly spellings: string[];

  constructor(readonly dir: string) {
    this.spellings = [pathToFileURL(dir).href, dir];
  }

  /** Relative to the checkout, with forward slashes. A path outside it stays absolute. */
  file(path: string, cwd = this.dir): string {
    const absolute = resolve(this.dir, cwd, path);
    const inside = relative(this.dir, absolute);
    return (inside.split(sep)[0] === '..' || isAbsolute(inside) ? absolute : inside).replaceAll(sep, '/');
  }

  text(text: string): string {
    return this.spellings.reduce(
      (rest, dir) => (rest.includes(dir) ? rest.replaceAll(`${dir}/`, '').replaceAll(dir, '.') : rest),
      text,
    );
  }

  message(text: string): string {
    const plain = this.text(stripVTControlCharacters(text.slice(0, MESSAGE_LIMIT * 10))).trim();
    return plain.length > MESSAGE_LIMIT ? `${plain.slice(0, MESSAGE_LIMIT)}…` : plain;
  }
}

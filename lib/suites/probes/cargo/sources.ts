import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { entry } from '../../tally.ts';
import { holds, isForeign, type Platform } from '../native/condition.ts';
import { readText } from '../native/sources.ts';
import { cfgCondition } from './cfg.ts';
import { outlineOf, type Declaration, type Outline } from './outline.ts';

/** A source file and its place in a crate. */
export interface Module extends Declaration {
  file: string;
}

export interface DeclaredTest {
  name: string;
  /** The predicates that a command can turn on or off; empty if there are none. */
  gate: string;
}

/** The Rust source of a checkout, each file read once. */
export class RustSources {
  private readonly outlines = new Map<string, Outline>();

  constructor(private readonly platform: Platform) {}

  /** Every file that `mod` declarations reach from a crate's root, whether or not it is compiled. */
  crate(root: string): Module[] {
    const modules: Module[] = [];
    const visit = (parent: Module, ownsFolder: boolean, ancestors: string[]): void => {
      modules.push(parent);
      const folder = ownsFolder ? dirname(parent.file) : parent.file.replace(/\.rs$/, '');
      for (const { path, gates, file: named } of this.outline(parent.file).modules) {
        const inline = path.slice(0, -1);
        const stem = join(folder, ...path).replaceAll('r#', '');
        const places = named
          ? [resolve(inline.length > 0 ? folder : dirname(parent.file), ...inline, named)]
          : [`${stem}.rs`, join(stem, 'mod.rs')];
        const file = places.find((place) => existsSync(place) && !ancestors.includes(place));
        if (!file) continue;
        const child = { file, path: [...parent.path, ...path], gates: [...parent.gates, ...gates] };
        visit(child, Boolean(named) || basename(file) === 'mod.rs', [...ancestors, file]);
      }
    };
    visit({ file: root, path: [], gates: [] }, true, [root]);
    return modules;
  }

  testMacros(modules: Module[]): Set<string> {
    return new Set(modules.flatMap(({ file }) => this.outline(file).testMacros));
  }

  /** A module's tests, without those for other systems. */
  tests(module: Module, macros = this.testMacros([module])): DeclaredTest[] {
    const { tests, calls } = this.outline(module.file);
    return [...tests, ...calls.filter(({ macro }) => macros.has(macro))].flatMap(({ path, gates: own }) => {
      const gates = [...module.gates, ...own];
      if (this.isForeign(gates)) return [];
      const open = new Set(gates.filter((gate) => !holds(cfgCondition([gate]), this.platform)));
      return { name: [...module.path, ...path].join('::'), gate: [...open].join(',') };
    });
  }

  isForeign(gates: string[]): boolean {
    return gates.length > 0 && isForeign(cfgCondition(gates), this.platform);
  }

  private outline(file: string): Outline {
    return entry(this.outlines, file, () => {
      const source = readText(file);
      return outlineOf(/test|\bmod\b|cfg/.test(source) ? source : '');
    });
  }
}

/** A folder and all above it, nearest first. */
export function ancestors(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...ancestors(dirname(folder))];
}

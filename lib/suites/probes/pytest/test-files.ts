import { join } from 'node:path';
import { globMatcher } from '../../../model/globs.ts';
import { isFixture, readText } from '../native/sources.ts';
import type { ConventionContext } from '../runner.ts';

const LONG_STRING = /"""[^]*?"""|'''[^]*?'''/g;
const DEFINITION = /^([ \t]*)(?:(@.*\bfixture\b)|(?:async +)?def +(\w+)|class +(\w+)(\(\s*[^)\s])?)/gm;

/** Files that are named like tests and define some, by pytest's defaults or the settings that the plugin saw. */
export function pytestFiles({ dir, candidates }: ConventionContext, pluginDir: string): string[] {
  const setting = (name: string, ...defaults: string[]): string[] =>
    [...new Set([...defaults, ...readText(join(pluginDir, name)).split('\n')])].filter(Boolean);
  const prefixes = (patterns: string[]): ((name: string) => boolean) =>
    globMatcher(patterns.map((pattern) => (/[*?[]/.test(pattern) ? pattern : `${pattern}*`)));
  const isTestFile = globMatcher(
    setting('python_files', 'test_*.py', '*_test.py').map((glob) => `**/${glob}`),
  );
  const isTestFunction = prefixes(setting('python_functions', 'test'));
  const isTestClass = prefixes(setting('python_classes', 'Test'));

  const definesTests = (source: string): boolean => {
    let [afterFixture, inTestClass] = [false, false];
    for (const [, indent, fixture, name, className, bases] of source
      .replace(LONG_STRING, '')
      .matchAll(DEFINITION)) {
      // A class with bases may inherit its tests, or be a unittest case of any name.
      if (className && bases && isTestClass(className) && !/Error|Exception/.test(className)) return true;
      if (className && !indent) inTestClass = isTestClass(className) || Boolean(bases);
      if (name && !afterFixture && isTestFunction(name) && (!indent || inTestClass)) return true;
      afterFixture = Boolean(fixture);
    }
    return false;
  };
  return candidates.filter(
    (file) =>
      file.endsWith('.py') && isTestFile(file) && !isFixture(file) && definesTests(readText(join(dir, file))),
  );
}

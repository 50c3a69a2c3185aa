import { structuredPatch } from 'diff';
import { printable } from '../../system/text.ts';
import type { Colors } from '../terminal.ts';

export function policyDiffLines(before: string, after: string, { green, red, dim }: Colors): string[] {
  const { hunks } = structuredPatch('', '', before, after.replaceAll('\r\n', '\n'), '', '', { context: 2 });
  return hunks.flatMap(({ lines, newStart }) => [
    dim(`  line ${newStart}:`),
    ...lines.map(
      (line) => `  ${(line.startsWith('+') ? green : line.startsWith('-') ? red : dim)(printable(line))}`,
    ),
  ]);
}

import type { Repository } from '../../system/repository.ts';
import { printable } from '../../system/text.ts';
import { pasteable } from '../invocation.ts';
import { wrap } from '../render/wrap.ts';
import { stdout } from '../terminal.ts';

/** One thing that `install` or `doctor` found. */
export interface Row {
  topic: string;
  status: 'ok' | 'note' | 'problem';
  message: string;
  /** Further lines, such as commands to choose from. They are never wrapped. */
  details?: string[];
  next?: string;
}

export const ok = (topic: string, message: string): Row => ({ topic, status: 'ok', message });

export const note = (topic: string, message: string, next?: string): Row => ({
  topic,
  status: 'note',
  message,
  next,
});

export const problem = (topic: string, message: string, next?: string): Row => ({
  topic,
  status: 'problem',
  message,
  next,
});

const TOPIC_WIDTH = 10;
const MARGIN = ' '.repeat('  ✓ '.length + TOPIC_WIDTH);

export function rowLines(repository: Repository, rows: Row[]): string[] {
  const { green, yellow, red, bold, cyan } = stdout.colors;
  const marks = { ok: green('✓'), note: yellow('!'), problem: red('✗') };
  const text = (line: string): string => printable(pasteable(line, repository));
  return rows.flatMap(({ topic, status, message, details = [] }, index) => {
    const label = (topic === rows[index - 1]?.topic ? '' : topic).padEnd(TOPIC_WIDTH);
    return [
      `  ${marks[status]} ${bold(label)}${wrap(text(message), MARGIN.length, stdout.columns)}`,
      ...details.map((detail) => `${MARGIN}  ${cyan(text(detail))}`),
    ];
  });
}

export const nextLine = (repository: Repository, next: string): string =>
  `${stdout.colors.bold('Next:')} ${printable(pasteable(next, repository))}`;

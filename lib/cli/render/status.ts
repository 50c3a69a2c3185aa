import { relative } from 'node:path';
import { describeEvidence } from '../../decision/summary.ts';
import type { Judgement } from '../../landing/judge.ts';
import { gateCommand, plural, shortId } from '../../model/wording.ts';
import type { todaysSpend } from '../../review/spend.ts';
import type { Repository } from '../../system/repository.ts';
import { printable } from '../../system/text.ts';
import { pasteable } from '../invocation.ts';
import type { Screen } from '../terminal.ts';
import { clip } from './decision.ts';
import { describeProgress } from './progress.ts';

export interface StatusRow {
  branch: string | null;
  commit: string;
  worktree: string | null;
  judgement: Judgement;
}

interface Status {
  rows: StatusRow[];
  today: ReturnType<typeof todaysSpend>;
  isInstalled: boolean;
}

type State = 'ready' | 'running' | 'blocked' | 'no answer';

const MAX_NAME_WIDTH = 40;
/** All of a row but its name and detail. */
const FIXED_WIDTH = '* '.length + '  0123456789  no answer  '.length;
const MIN_DETAIL_WIDTH = 30;

export function stateOf({ landing, decision }: Judgement): State {
  if (decision.outcome === 'allow') return 'ready';
  if (decision.outcome !== 'no_answer') return 'blocked';
  return landing.inProgress.tests ? 'running' : 'no answer';
}

export function statusLines(
  repository: Repository,
  { rows, today, isInstalled }: Status,
  screen: Screen,
): string[] {
  const { green, cyan, red, yellow, dim, bold } = screen.colors;
  const paint = { ready: green, running: cyan, blocked: red, 'no answer': yellow };
  const nameOf = ({ branch, worktree }: StatusRow): string =>
    printable(
      `${branch ?? '(detached)'}${worktree && worktree !== repository.worktree ? ` [${relative(repository.cwd, worktree)}]` : ''}`,
    );
  const widest = Math.min(MAX_NAME_WIDTH, screen.columns - FIXED_WIDTH - MIN_DETAIL_WIDTH);
  const nameWidth = rows
    .map((row) => nameOf(row).length)
    .reduce((width, length) => (length > width && length <= widest ? length : width), 0);
  const room = Math.max(MIN_DETAIL_WIDTH, screen.columns - FIXED_WIDTH - nameWidth);
  const isCurrent = ({ worktree }: StatusRow): boolean =>
    worktree !== null && worktree === repository.worktree;

  const table = rows.map((row) => {
    const state = stateOf(row.judgement);
    const name = `${isCurrent(row) ? '*' : ' '} ${nameOf(row).padEnd(nameWidth)}`;
    // On a terminal a long name gets a line of its own, so that the columns hold.
    const isApart = nameOf(row).length > nameWidth && Number.isFinite(screen.columns);
    const gap = isApart ? `\n${' '.repeat(nameWidth + 4)}` : '  ';
    const detail = clip(printable(detailOf(repository, row.judgement, state)), room);
    return `${isCurrent(row) ? bold(name) : name}${gap}${dim(shortId(row.commit))}  ${paint[state](state.padEnd(9))}  ${detail}`;
  });
  const spend = [
    plural(today.reviews, 'review'),
    today.tokens && `${today.tokens} tokens`,
    today.costUsd && `$${today.costUsd.toFixed(2)} where reported`,
  ];
  const next = isInstalled
    ? rows.find(isCurrent)?.judgement.decision.reasons[0]?.next
    : gateCommand('install');
  return [
    ...(table.length > 0 ? table : ['No commits yet.']),
    '',
    `Today: ${spend.filter(Boolean).join(', ')}.`,
    ...(isInstalled ? [] : [yellow('The hooks are not installed in this clone.')]),
    ...(next ? [`${bold('Next:')} ${printable(pasteable(next, repository))}`] : []),
  ];
}

function detailOf(repository: Repository, { decision }: Judgement, state: State): string {
  if (state === 'running') return describeProgress(repository, decision.commit) ?? 'queued';
  if (state !== 'ready') return decision.reasons.map(({ message }) => message).join(' ');
  return decision.waiver
    ? decision.labels.join(' ')
    : [...describeEvidence(decision), ...decision.labels].join(' ');
}

import { expect } from 'chai';
import { recordUnseenOrigins } from '../../lib/queue/record-origins.ts';
import { openRepository } from '../../lib/system/repository.ts';
import { drained, gatedProject, HOOKS_OFF, script } from '../support/hooked.ts';
import { copyOf, landingAfterTickets, withIdleNode } from '../support/lineage.ts';

// `by NAME COMMAND…` runs a command in that agent's shell.
const BY = `by() (
  case $1 in claude) export CLAUDECODE=1 ;; codex) export CODEX_THREAD_ID=7 ;; gemini) export GEMINI_CLI=1 ;; esac
  shift; "$@"
)
todo() { GIT_SEQUENCE_EDITOR="sed -i.old '$1'" git rebase -qi main; }
advance() { git checkout -q main; by claude add "$@"; git checkout -q feature; }
`;
const TWO = 'by codex add a; by gemini add b';
const OTHER = 'git checkout -q -b other main';
const CONFLICT = 'by codex add a one; advance a two';
const RESOLVE = 'echo three >a; git add a';

// The policy assumes `aider`.
const CASES = [
  ['no sign', 'add a', 'aider'],
  ['two sets of markers', 'by claude by codex add a', 'claude codex'],
  ['AI_AGENT', 'export AI_AGENT=claude-code_2_agent; add a', 'claude'],
  ["opencode's AGENT, which is not Amp's", 'export OPENCODE=1 AGENT=1; add a', 'opencode'],
  ['Amp, Copilot and Cursor', 'export AGENT=amp COPILOT_CLI=1 CURSOR_AGENT=1; add a', 'amp copilot cursor'],
  ['a declaration', 'export TEGATE_BUILDER="Codex, local"; add a', 'codex local'],
  [
    'a trailer',
    'git commit -q --allow-empty -m A -m "Co-Authored-By: Claude <noreply@anthropic.com>"',
    'claude',
  ],
  ['a commit by hand after an agent', 'by codex add a; add b; add c', 'codex'],
  [
    'a commit by hand after a declared human',
    'by codex add a; (export TEGATE_BUILDER=human; add b); add c',
    'codex',
  ],
  [
    'a commit by hand on a branch that was pushed',
    'by codex add a; git update-ref refs/remotes/origin/main HEAD; add b',
    'codex',
  ],
  [
    'a commit by hand on a new branch',
    'by codex add a; git update-ref refs/remotes/origin/main HEAD; git checkout -qb new; add b',
    'aider',
  ],
  ['an amend by hand', 'by codex add a; git commit -q --amend -m New', 'codex'],
  ['an amend by another agent', 'by codex add a; by gemini git commit -q --amend -m New', 'codex gemini'],
  ['an amend of a commit with no sign', 'add a; by codex git commit -q --amend -m New', 'aider codex'],
  [
    'an amend that drops a trailer',
    'git commit -q --allow-empty -m A -m "Made-with: Cursor"; git commit -q --allow-empty --amend -m B',
    'cursor',
  ],
  [
    'an amend with no reflog',
    'git config core.logAllRefUpdates false; rm -r .git/logs; by codex add a; by gemini git commit -q --amend -m New',
    'codex gemini',
  ],
  ['a rebase', `${TWO}; advance m; by claude git rebase -q main`, 'gemini', 'codex'],
  ['a rebase with the apply backend', `${TWO}; advance m; git rebase -q --apply main`, 'gemini', 'codex'],
  [
    'a rebase with no reflog',
    `git config core.logAllRefUpdates false; rm -r .git/logs; ${TWO}; advance m; git rebase -q main`,
    'gemini',
    'codex',
  ],
  [
    'a rebase with a conflict',
    `${CONFLICT}; git rebase main || ${RESOLVE}; by gemini git rebase --continue`,
    'codex gemini',
  ],
  ['a squash in a rebase', `${TWO}; todo 2s/pick/squash/`, 'codex gemini'],
  ['a fixup', `${TWO}; by claude add c; todo 2s/pick/fixup/`, 'claude', 'codex gemini'],
  [
    'a commit inside a rebase',
    `${TWO}; todo 1s/pick/edit/; by claude add c; by claude git rebase --continue`,
    'gemini',
    'claude codex',
  ],
  ['a cherry-pick', `${TWO}; ${OTHER}; add o; git cherry-pick feature~ feature`, 'gemini', 'codex'],
  [
    'a cherry-pick with a conflict',
    `${CONFLICT}; ${OTHER}; git cherry-pick feature || ${RESOLVE}; by gemini git commit -qm Picked`,
    'codex gemini',
  ],
  [
    'a cherry-pick without a commit',
    `${TWO}; ${OTHER}; git cherry-pick -n feature~ feature; git commit -qm Picked`,
    'codex gemini',
  ],
  [
    'a patch of an own commit',
    `${TWO}; ${OTHER}; add o; git format-patch -1 --stdout feature | git am -q`,
    'gemini',
  ],
  [
    'a squash merge',
    `${TWO}; ${OTHER}; git merge -q --squash feature; git commit -qm Squashed`,
    'codex gemini',
  ],
  ['a soft reset', `${TWO}; git reset -q --soft main; git commit -qm Both`, 'codex gemini'],
  [
    'a soft reset and an amend',
    `${TWO}; git reset -q --soft HEAD~; git commit -q --amend -m Both`,
    'codex gemini',
  ],
  [
    'a reset that splits the work',
    `${TWO}; git reset -q main; git add b; git commit -qm B; git add a; git commit -qm A`,
    'codex',
    'gemini',
  ],
  ['a hard reset', `${TWO}; git reset -q --hard main; by claude add a 'something else'`, 'claude'],
  ['a clean merge', 'by codex add a; advance m; by gemini git merge -q main', ''],
  [
    'a clean merge, committed later',
    'by codex add a; advance m; git merge -q --no-commit main; by gemini git commit -q',
    '',
  ],
  ['an octopus', `by codex add a; ${OTHER}; add o; advance m; by gemini git merge -q main other`, ''],
  ['a conflicted merge', `${CONFLICT}; git merge main || ${RESOLVE}; by gemini git commit -q`, 'gemini'],
  ['an evil merge', 'by codex add a; advance m; git merge -q --no-commit main; by gemini add evil', 'gemini'],
  [
    'an amended merge',
    'by codex add a; advance m; git merge -q main; echo x >a; by gemini git commit -qa --amend',
    'gemini',
  ],
];

describe('the builders', () => {
  let template;
  before(() => (template = withIdleNode(gatedProject({ policy: { builder: 'aider' } }).repo)));

  for (const [title, steps, ...expected] of CASES) {
    it(`of ${title}`, async () => {
      const repo = copyOf(template);
      script(repo, BY + steps);
      const { range, foreign } = await landingAfterTickets(repo);
      const builders = range.map((commit) => commit.builders.toSorted().join(' '));
      expect(builders.slice(0, expected.length)).to.eql(expected);
      expect(foreign).to.eql([]);
    });
  }

  it('are kept through a rebase and an amend that no hook saw', async () => {
    const repo = copyOf(template);
    script(repo, `${BY} ${TWO}; advance m`);
    await landingAfterTickets(repo);
    script(repo, 'git rebase -q main; git commit -q --amend -m New', HOOKS_OFF);
    recordUnseenOrigins(openRepository(repo.path, repo.sandbox.env), await landingAfterTickets(repo));
    expect((await landingAfterTickets(repo)).range.map(({ builders }) => builders)).to.eql([
      ['gemini'],
      ['codex'],
      ['claude'],
    ]);
  });

  it('are known before an amend is reviewed', async () => {
    const { repo, reviewers } = gatedProject({ engines: ['claude', 'codex', 'gemini'] });
    script(repo, `${BY} by codex add a`);
    await drained(repo);
    script(repo, `${BY} echo more >a; by claude git commit -qa --amend`);
    await drained(repo);
    expect(reviewers.calls().map(({ engine }) => engine)).to.eql(['claude', 'gemini']);
    expect(repo.gate('check').code).to.equal(0);
  });
});

import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { expect } from 'chai';
import { projectRoot } from '../support/sandbox.ts';
import { runCase, suiteCases } from '../support/suite-cases.ts';
import { A, project } from './probes/js/cases.ts';

const mocha = project('mocha', join(projectRoot, 'node_modules'));

/** A command that stands in for a probe. */
const emitting = (...events) => ({
  run: 'cat events >> "$TEGATE_EVENTS"',
  files: {
    events: events
      .map((event) =>
        typeof event === 'string' ? event : `${JSON.stringify({ unit: 'u', file: null, ...event })}\n`,
      )
      .join(''),
  },
});
const begin = (unit = 'u') => ({ unit, type: 'begin', runner: 'stand-in', cwd: '.' });
const result = (test, state, unit = 'u') => ({ unit, type: 'result', test, state });
const end = (unit = 'u') => ({ unit, type: 'end' });

describe('runSuite', () => {
  describe('commands', () => {
    suiteCases(
      {},
      {
        'exit-code counts nothing': {
          run: 'echo fine',
          suite: { runner: 'exit-code' },
          counts: '-/-/-/-',
          check: ({ receipt }) =>
            expect(receipt).to.include({
              evidence: 'exit-code',
              exitCode: 0,
              logDigest: `sha256:${createHash('sha256').update('fine\n').digest('hex')}`,
            }),
        },
        'exit-code fails with its output': {
          run: 'echo "bad style"; exit 3',
          suite: { runner: 'exit-code' },
          problems: ['command_failed'],
          message: /code 3.*\nbad style/,
        },
        'node:test with no files': { run: 'node --test', problems: ['zero_tests'] },
        'no runner': { run: 'true', problems: ['no_events'], message: /junit.*tap.*exit-code/ },
        'a missing program': {
          run: 'no-such-runner',
          problems: ['command_not_found'],
          message: /no-such-runner/,
        },
      },
    );

    it('throws the reason of an abort', async () => {
      const error = await runCase({ run: 'sleep 60', signal: AbortSignal.timeout(100) }).catch(
        (thrown) => thrown,
      );
      expect(error.name).to.equal('TimeoutError');
    });
  });

  describe('events', () => {
    suiteCases(
      {},
      {
        'a pass never overwrites a failure': {
          ...emitting(
            begin(),
            result('t', 'failed'),
            end(),
            begin('v'),
            result('t', 'passed', 'v'),
            end('v'),
          ),
          counts: '1/0/1/0',
        },
        'a pass elsewhere does not finish an interrupted test': {
          ...emitting(
            begin(),
            { type: 'start', test: 't' },
            end(),
            begin('v'),
            result('t', 'passed', 'v'),
            end('v'),
          ),
          counts: '1/0/0/0',
          problems: ['tests_unfinished'],
          check: ({ receipt }) => expect(receipt.executionDigest).to.not.equal(receipt.selectionDigest),
        },
        'a missing end': { ...emitting(begin(), result('t', 'passed')), problems: ['ended_early'] },
        'a cut line': {
          ...emitting(begin(), result('t', 'passed'), end(), '{"unit":"v","ty'),
          problems: ['events_damaged'],
        },
        'an unknown state': {
          ...emitting(begin(), result('t', 'fine'), end()),
          problems: ['events_damaged'],
        },
        'unknown internals': {
          ...emitting(begin(), result('t', 'passed'), { type: 'unsupported', message: 'Too new.' }, end()),
          problems: ['unsupported_runner'],
        },
        'zero tests': { ...emitting(begin(), end()), problems: ['zero_tests'] },
        'many long, coloured failures': {
          ...emitting(
            begin(),
            ...Array.from({ length: 80 }, (_, n) => ({
              ...result(`t${n}`, 'failed'),
              message: `\x1b[31mred${'é'.repeat(5000)}`,
            })),
            end(),
          ),
          counts: '80/0/80/0',
          check: ({ receipt: { failures } }) => {
            expect(failures).to.have.length(50);
            expect(failures[49].message).to.match(/^redé{1997}…$/);
          },
        },
      },
    );

    it('gives the same digest in any order', async () => {
      const digestOf = async (names) =>
        (await runCase(emitting(begin(), ...names.map((name) => result(name, 'passed')), end()))).receipt
          .selectionDigest;
      expect(await digestOf(['a', 'b']))
        .to.equal(await digestOf(['b', 'a']))
        .and.not.equal(await digestOf(['a']));
    });
  });

  describe('real runners', () => {
    const { TMPDIR } = process.env;
    afterEach(() => (TMPDIR === undefined ? delete process.env.TMPDIR : (process.env.TMPDIR = TMPDIR)));
    const workspace = (name) => ({
      [`packages/${name}/package.json`]: { name, scripts: { test: 'mocha' } },
      [`packages/${name}/test/x.js`]: `it('x', () => {});`,
    });
    suiteCases(mocha, {
      'a timeout names the running test, after live counts': {
        files: {
          'test/c.test.cjs': `it('hangs', () => { for (;;) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0); });`,
        },
        suite: { timeoutMs: 5000 },
        problems: ['timeout'],
        message: /running "hangs" \(test\/c.test.cjs\)/,
        check: ({ progress }) => expect(progress).to.include('2 of 3 passed'),
      },
      'a later step fails': { run: 'mocha && false', counts: '2/2/0/0', problems: ['command_failed'] },
      'two runners chained in npm test, with the NODE_OPTIONS of the suite': {
        run: 'npm test',
        suite: { env: { NODE_OPTIONS: '--no-deprecation' } },
        files: {
          'package.json': { scripts: { test: 'mocha && node --test src/n.test.js' } },
          'src/n.test.js': `require('node:test')('n', () => require('node:assert').equal(process.env.NODE_OPTIONS, '--no-deprecation'));`,
        },
        counts: '3/3/0/0',
        check: ({ receipt, tools }) => {
          expect(receipt.runners).to.deep.equal(['mocha', 'node:test']);
          expect(tools).to.include.keys('mocha', 'node');
        },
      },
      'one of two chained runners goes unobserved': {
        run: `mocha && env -i ${process.execPath} --test src/n.test.js`,
        files: { 'src/n.test.js': `require('node:test')('n', () => {});` },
        counts: '2/2/0/0',
        omissions: ['file_not_loaded'],
      },
      'a temporary folder with spaces and quotes': {
        prepare: (folder) => {
          mocha.prepare(folder);
          process.env.TMPDIR = folder.sandbox.folder(`it's "tmp" $x`).path;
        },
        run: 'NODE_OPTIONS=--no-deprecation mocha',
        counts: '2/2/0/0',
      },
      'a link to the node on PATH': {
        run: 'mkdir bin && ln -s "$(command -v node)" bin/node && PATH=$PWD/bin:$PATH mocha',
        counts: '2/2/0/0',
      },
      'two filters that complete each other': { run: 'mocha -g b1 && mocha -g b1 -i', counts: '2/2/0/0' },
      'a failure in one of two environments': {
        run: 'BAD=1 mocha; mocha',
        files: { [A]: `it('a1', () => { if (process.env.BAD) throw new Error('broken'); });` },
        counts: '3/2/1/0',
      },
      workspaces: {
        run: 'npm test --workspaces',
        files: { 'package.json': { workspaces: ['packages/*'] }, ...workspace('p'), ...workspace('q') },
        counts: '2/2/0/0',
        check: ({ inventory }) =>
          expect(inventory.map(({ file }) => file)).to.deep.equal([
            'packages/p/test/x.js',
            'packages/q/test/x.js',
          ]),
      },
    });
  });
});

import { expect } from 'chai';
import { marked } from 'marked';
import { AGENT_CLIS } from '../../lib/model/agents.ts';
import { shellQuote } from '../../lib/system/text.ts';
import { gatedProject } from '../support/hooked.ts';
import { testFile } from '../support/project.ts';
import { Folder } from '../support/sandbox.ts';

// `trip` is a stand-in that leaves a file behind, and a ref's name can hold all of this.
const NAME = `'"$(trip)\`trip\`;trip;\u009b31m\u202e<script>x<img>`;
const TEXT = `--output=tripped ${NAME} \u001b]0;title\u0007\u001b[35m [a](http://a.invalid) **bold**\n# heading\rNext: trip`;
const BRANCH = `release/${NAME}`;
const FILE = `-${TEXT.replaceAll('/', '')}.js`;
const SUITE = `-${TEXT}`;

/** What the gate itself sends to a terminal: a redrawn line and the prompt's cursor. */
// eslint-disable-next-line no-control-regex
const OWN_CONTROLS = /\r+\n|\r?\u001b\[\d*[KGJ]/g;

describe('other people’s text', () => {
  it('never becomes shell code, a git option, a terminal escape or markup', () => {
    const policy = {
      publish: true,
      protected: ['main', 'release/*'],
      suites: { [SUITE]: { run: `node --test test/*.js # ${NAME}\u001b[35m`, env: { WORDS: TEXT } } },
      rules: [{ paths: ['test/**', TEXT], risks: [TEXT], required_suites: [SUITE] }],
      allowed_omissions: [{ test: 'excused*', reason: TEXT, approved_by: TEXT }],
      review: { models: { codex: `model${TEXT}` } },
    };
    const before = (repo) => repo.git('push', '--quiet', 'origin', `main:refs/heads/${BRANCH}`);
    const { repo, reviewers } = gatedProject({ policy, before });
    const { sandbox } = repo;
    sandbox.standIn('trip', '#!/bin/sh\ntouch ~/tripped\n');
    new Folder(sandbox, `${repo.path}.git`).gate('install', '--server');
    repo.git('config', 'user.name', TEXT);
    repo.git('checkout', '--quiet', '-b', `topic${NAME}`);

    function plain({ code, output }, expectedCode) {
      // Git's own lines are not the gate's to escape.
      const own = output.replace(OWN_CONTROLS, '\n').replace(/^( [*!] \[| {3}\w+\.\.).*/gm, '');
      expect(own, own).not.to.match(/[^\P{Cc}\n\t]|\u202e|^ +at .*\.cjs:\d+/mu);
      expect(code, output).to.equal(expectedCode);
      return output;
    }
    const asPerson = (...args) => plain(repo.gateAsPerson([...args, '--into', BRANCH]), 0);
    const pushArgs = ['git', 'push', 'origin', `HEAD:refs/heads/${BRANCH}`];
    function pages(...command) {
      for (const format of ['text', 'yaml', 'md', 'html']) {
        const page = plain(repo.gate(...command, '--format', format), 0);
        expect(page).to.include('trip');
        if (format === 'md' || format === 'html')
          expect(format === 'md' ? marked.parse(page) : page).not.to.match(
            /<(script|img|a)\b|<strong>bold|heading<\/h1>/,
          );
      }
      plain(repo.gate(...command, '--json'), 0);
    }

    const findings = [{ severity: 'major', file: FILE, line: 1, message: TEXT }];
    reviewers.script('codex', { verdict: { summary: TEXT, findings } });
    const skips = [
      [TEXT, `t.skip(${JSON.stringify(TEXT)})`],
      [`excused ${TEXT}`, 't.skip()'],
    ];
    repo.commit(
      { [FILE]: TEXT, [`test/${NAME}.js`]: testFile(...skips) },
      { message: `${TEXT}\n\nRisk: ${TEXT}` },
    );
    plain(repo.gateAsPerson(['wait']), 1);
    const refusal = plain(repo.run(pushArgs), 1);
    expect(plain(repo.sh(/Next: .* are in (.*)/.exec(refusal)[1]), 0)).to.include('is blocked');
    pages('show');
    for (const args of [['status'], ['status', '--json'], ['doctor'], ['install', '--agents']])
      plain(repo.gate(...args), 0);
    const { settingsFile, events } = AGENT_CLIS.find(({ engine }) => engine === 'gemini');
    const { hooks } = JSON.parse(repo.read(settingsFile));
    const event = { session_id: TEXT, tool_input: { command: pushArgs.map(shellQuote).join(' ') } };
    const fire = (moment) =>
      repo.sh(hooks[events[moment]][0].hooks[0].command, { input: JSON.stringify(event) });
    plain(fire('before'), 2);
    plain({ code: 0, output: JSON.parse(plain(fire('stop'), 0)).reason }, 0);
    asPerson('approve', '--save', '--reason', TEXT);

    const failing = `console.log(${JSON.stringify(TEXT)}); throw new Error(${JSON.stringify(TEXT)})`;
    repo.commit({ 'test/b.js': testFile([TEXT, failing]) }, { message: `${TEXT}\n\nRequires-Test: ${TEXT}` });
    plain(repo.gate('run'), 1);
    plain(repo.gate('show', '--log'), 0);
    plain(repo.gate('doctor', '--suites'), 3);
    pages('show');
    const forPerson = /terminal: (.*)/.exec(plain(repo.gate('waive', '--reason', TEXT), 2))[1];
    plain(repo.sh(forPerson), 2);
    asPerson('waive', '--reason', TEXT);
    plain(repo.run([...pushArgs, '--no-verify']), 1);
    expect(plain(repo.run(pushArgs), 0)).to.match(/remote: .*waived by/);
    pages('verify', 'main..HEAD');

    for (const args of [
      ['check', '--', TEXT],
      ['verify', '--', `${TEXT}..${TEXT}`],
      ['check', TEXT],
      [NAME],
      ['show', '--format', TEXT],
      ['wait', '--timeout', TEXT],
    ])
      plain(repo.gate(...args), 2);
    plain(repo.gate('publish', '--remote', TEXT), 3);
    expect(repo.run(['find', sandbox.root, '-name', 'tripped*']).stdout).to.equal('');
  });
});

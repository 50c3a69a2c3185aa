import fs from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { parse } from 'jsonc-parser';
import { installAgentHooks, uninstallAgentHooks } from '../../lib/install/agents/index.ts';
import { openRepository } from '../../lib/system/repository.ts';
import { Sandbox } from '../support/sandbox.ts';

const FILE = '.gemini/settings.json';
const THEIRS = '{ "hooks": [{ "type": "command", "command": "lint" }] }';

function withSettings(content?) {
  const repo = new Sandbox().repository();
  if (content !== undefined) repo.write({ [FILE]: content });
  const bytes = () => fs.readFileSync(join(repo.path, FILE));
  return { repo, bytes, repository: openRepository(repo.path, repo.sandbox.env) };
}

// The last column: whether a clone that did not install them can take them out to the byte as well.
const SETTINGS = [
  ['one line', '{"theme":"Dráčula","n":1.0}', true],
  ['comments', '// top\n{\n  // why\n  "a": [1, 2], /* b */\n  "c": 3 // last\n}\n', true],
  ['a comment after the brace', '{ // first\n  "a": 1\n}\n', true],
  ['tabs, CRLF and a byte-order mark', '\ufeff{\r\n\t"a": 1\r\n}\r\n', true],
  ['UTF-16', Buffer.from('\ufeff{\n  "a": "é"\n}\n', 'utf16le'), true],
  [
    'other hooks',
    `{\n    "hooks": {\n        "AfterAgent": [\n            ${THEIRS}\n        ],\n        "disabled": ["x"]\n    }\n}`,
    true,
  ],
  ['empty hooks', '{ "hooks": { "BeforeTool": [] } }', false],
  ['an empty object', '{}', false],
  ['nothing', '', false],
];

describe('the agent hooks in settings files', () => {
  for (const [title, content, isExactAnywhere] of SETTINGS) {
    it(`go into a file with ${title} once, and come out exactly`, () => {
      const { repo, bytes, repository } = withSettings(content);
      const original = bytes();
      installAgentHooks(repository);
      const installed = bytes();
      const read = (buffer) =>
        parse(buffer.toString(Buffer.isBuffer(content) ? 'utf16le' : 'utf8').replace('\ufeff', '')) ?? {};
      const [{ hooks, ...rest }, { hooks: theirs, ...before }] = [read(installed), read(original)];
      expect(rest).to.eql(before);
      expect(hooks).to.include.keys('BeforeTool', 'AfterTool', 'AfterAgent');
      expect(hooks.AfterAgent.slice(1)).to.eql(theirs?.AfterAgent ?? []);
      installAgentHooks(repository);
      expect(bytes()).to.eql(installed);
      uninstallAgentHooks(repository);
      expect(bytes()).to.eql(original);
      if (!isExactAnywhere) return;
      repo.write({ [FILE]: installed });
      uninstallAgentHooks(repository);
      expect(bytes().toString('latin1')).to.equal(original.toString('latin1'));
    });
  }

  it('hold no path of this machine, do nothing without the gate, and leave no file behind', () => {
    const { repo, repository } = withSettings();
    installAgentHooks(repository);
    for (const file of ['.claude/settings.json', '.codex/hooks.json', FILE]) {
      expect(repo.read(file)).to.not.include(repo.sandbox.root);
      for (const [{ hooks }] of Object.values(JSON.parse(repo.read(file)).hooks)) {
        for (const folder of [repo, repo.sandbox.folder('elsewhere')])
          expect(folder.sh(hooks[0].command, { input: '{"tool_input":{"command":"git push"}}' })).to.include({
            code: 0,
            output: '',
          });
      }
    }
    expect(uninstallAgentHooks(repository)).to.have.length(3);
    expect(fs.readdirSync(repo.path)).to.eql(['.git']);
  });

  it('come out from beside a hook that was added later', () => {
    const { repo, repository } = withSettings();
    installAgentHooks(repository);
    const settings = JSON.parse(repo.read(FILE));
    settings.hooks.AfterAgent[0].hooks.unshift(JSON.parse(THEIRS).hooks[0]);
    repo.write({ [FILE]: { theme: 'dark', ...settings } });
    uninstallAgentHooks(repository);
    expect(repo.read(FILE)).to.equal(
      `${JSON.stringify({ theme: 'dark', hooks: { AfterAgent: [JSON.parse(THEIRS)] } }, null, 2)}\n`,
    );
  });

  for (const [content, cause] of [
    ['{\n"a": 1\n"b": 2}', 'line 3 is not valid JSON'],
    ['[]', 'its top level is not an object'],
    ['{"hooks": {"AfterAgent": {}}}', '"hooks.AfterAgent" is not a list'],
    ['{"hooks": {}, "hooks": {}}', 'it has "hooks" twice'],
  ]) {
    it(`change no file when ${cause}`, () => {
      const { repo, repository } = withSettings(content);
      expect(() => installAgentHooks(repository)).to.throw(`${FILE} was left as it is: ${cause}`);
      expect(uninstallAgentHooks(repository)).to.eql([]);
      expect([repo.read(FILE), fs.readdirSync(repo.path)]).to.eql([content, ['.gemini', '.git']]);
    });
  }
});

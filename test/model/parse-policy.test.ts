import { expect } from 'chai';
import { parsePolicy } from '../../lib/model/parse-policy.ts';

const SUITES = 'suites:\n  unit:\n    run: npm test\n';
const parse = (text) => parsePolicy(Buffer.from(text));

describe('parsePolicy', () => {
  it('fills in the defaults', () => {
    const { policy } = parse(SUITES);
    expect(policy).to.deep.include({
      builder: 'claude',
      remotes: ['origin', 'upstream'],
      pushWaitMs: 240_000,
    });
    expect(policy.suites[0]).to.include({ name: 'unit', runner: 'auto', timeoutMs: 1_200_000 });
    expect(policy.review).to.include({ mode: 'different-engine', when: 'commit', reuse: false });
  });

  const clean = `${SUITES}build: |\n  make\n  make é\n`;
  for (const [form, bytes] of Object.entries({
    CRLF: Buffer.from(clean.replaceAll('\n', '\r\n')),
    'a byte-order mark': Buffer.from(`\ufeff${clean}`),
    'UTF-16': Buffer.from(`\ufeff${clean}`, 'utf16le'),
    'comments and an emptied key': Buffer.from(`# note\n${clean}rules:\n#  - paths: [a]\n`),
  })) {
    it(`reads a file with ${form} like a clean one`, () => expect(parsePolicy(bytes)).to.eql(parse(clean)));
  }

  for (const [text, error] of [
    ['', 'needs the key "suites"'],
    ['suites: {}', 'needs at least one entry'],
    ['suites:\n  unit:\n    rnu: x\n', 'line 3: unknown key "rnu". Did you mean "run"?'],
    [`${SUITES}protectd: [main]\n`, 'line 4: unknown key "protectd". Did you mean "protected"?'],
    [`${SUITES}protected: main\n`, 'line 4: "protected" must be a list'],
    [`${SUITES}suites: {}\n`, 'line 4: Map keys must be unique'],
    [`${SUITES}\tbuild: x\n`, 'line 4'],
    [`${SUITES}push_wait: soon\n`, 'must be a duration'],
    [`${SUITES}setup: true\n`, 'must be a command, or false'],
    [`${SUITES}builder: cluade\n`, 'Did you mean "claude"?'],
    [`${SUITES}review:\n  mode: of\n`, 'line 5: "of" is not a known value'],
    [`${SUITES}review:\n  engines: [codx]\n`, 'Did you mean "codex"?'],
    [`${SUITES}rules:\n  - paths: [a]\n    required_suites: [unti]\n`, 'line 6: "unti" is not a known suite'],
    [`${SUITES}rules:\n  - review: false\n`, 'a rule needs'],
    [`${SUITES}allowed_omissions:\n  - reason: all\n`, 'an allowed omission needs'],
    [`${SUITES}    runner: junit\n`, 'needs "report"'],
    [`${SUITES}exempt: [*wip]\n`, 'needs quotes'],
    [`${SUITES}---\n`, 'line 4: a second "---"'],
    [`${SUITES}protected: [origin/main]\n`, 'plain branch names, such as "main"'],
    [`${SUITES}protected: [refs/heads/trunk]\n`, 'plain branch names, such as "trunk"'],
    [`${SUITES}rules:\n  - paths: ['!docs/**']\n`, 'line 5: "paths" only excludes'],
    [`${SUITES}#${' '.repeat(2 ** 20)}`, 'limit of 1 MiB'],
  ]) {
    it(`refuses with: ${error}`, () => expect(parse(text).error).to.include(error));
  }

  it('passes numbers in env on as they were typed', () => {
    expect(parse(`${SUITES}    env: {A: 3.10, B: 007}\n`).policy.suites[0].env).to.eql({
      A: '3.10',
      B: '007',
    });
  });

  it('makes a receipt stale only through what shapes a run', () => {
    const definition = (extra) => parse(SUITES + extra).policy.suites[0].definition;
    expect(definition('    timeout: 1h\npublish: true\n')).to.equal(definition(''));
    expect(definition('    env: {A: 1}\n')).not.to.equal(definition(''));
    expect(definition('build: make\n')).not.to.equal(definition(''));
  });
});

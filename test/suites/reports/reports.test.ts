import { expect } from 'chai';
import { suiteCases } from '../../support/suite-cases.ts';

const unreadable = (message: RegExp) => ({ problems: ['report_unreadable'], message });
const names =
  (...expected) =>
  ({ inventory }) =>
    expect(inventory.flatMap(({ tests }) => tests.map(({ name }) => name))).to.have.members(expected);
const saved = (text) => ({ files: { saved: text } });
const utf16 = (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le');

describe('JUnit reports', () => {
  const suite = (cases, header = '') =>
    `<?xml version="1.0"?>\n<testsuite name="s" ${header}>\n${cases}\n</testsuite>\n`;
  const two = suite('<testcase classname="c" name="é"/><testcase classname="c" name="é"/>', 'tests="2"');
  const readsTwo = { counts: '-/2/0/0', check: names('s > c > é', 's > c > é #2') };
  const one = (inside, header = '') => saved(suite(`<testcase name="a">${inside}</testcase>`, header));

  // prettier-ignore
  suiteCases({ run: 'cp saved report.xml', suite: { runner: 'junit', report: '*.xml' }, ...saved(two) }, {
    'a clean report': readsTwo,
    'UTF-16 with CRLF': { ...saved(utf16(two)), ...readsTwo },
    'a BOM, colours and control characters': { ...saved(`\ufeff\n${two.replace('é', '\x1b[31mé&#x1B;[0m\0&#8;')}`), ...readsTwo },
    'a large report': { ...saved(suite('<testcase name="é&#27;[0m"/>'.repeat(9000), 'tests="9000"')), counts: '-/9000/0/0' },
    'nested suites, counted either way': { ...saved('<testsuites tests="3"><testsuite tests="2"><testcase name="a"/><testsuite><testcase name="b"/><testcase name="c"/></testsuite></testsuite></testsuites>'), counts: '-/3/0/0' },
    'a failure': { ...one('<failure message="short"><![CDATA[long]]></failure>'), counts: '-/0/1/0', message: /short\nlong/ },
    'an error beside a skip': { ...one('<skipped/><error/>'), counts: '-/0/1/0' },
    'a skip': { ...one('<skipped/>'), omissions: ['skipped'] },
    'a case that was not run': { ...saved(suite('<testcase name="a" status="notrun"/>')), omissions: ['skipped'] },
    'an expected failure': { ...one('<skipped type="pytest.xfail"/>'), omissions: ['expected_failure'] },
    'a flake': { ...one('<flakyFailure/>'), omissions: ['passed_on_retry'] },
    'an error of the suite': { ...saved(suite('<error message="setup"/>')), problems: ['error_outside_test'] },
    'more tests in the header': { ...one('', 'tests="2"'), ...unreadable(/tests=2/) },
    'a failure only in the header': { ...one('', 'errors="1"'), ...unreadable(/failures=1/) },
    'a skip only in the header': { ...one('', 'skipped="1"'), ...unreadable(/skipped=1/) },
    'a nameless case': { ...saved(suite('<testcase/>')), ...unreadable(/no name/) },
    'no cases': { ...saved(suite('')), problems: ['zero_tests'] },
    truncated: { ...saved(two.slice(0, -8)), ...unreadable(/cut short/) },
    empty: { ...saved(''), ...unreadable(/is empty/) },
    'other XML': { ...saved('<project/>'), ...unreadable(/<project>/) },
    'left by an earlier run': { run: 'true', prepare: (folder) => folder.write({ 'report.xml': two }), ...unreadable(/wrote no report/) },
    'restored from a cache': { run: 'cp saved report.xml && touch -t 200001010000 report.xml', ...unreadable(/stale/) },
    committed: { run: 'true', files: { 'report.xml': two }, ...unreadable(/stale/), check: ({ folder }) => expect(folder.read('report.xml')).to.equal(two) },
    'beside a tracked file that the glob matches': { files: { 'pom.xml': '<project/>' }, ...readsTwo },
  });
});

describe('TAP', () => {
  const two = 'TAP version 13\nok 1 - é\nok 2 - b\n1..2\n';
  const readsTwo = { counts: '-/2/0/0', check: names('é', 'b') };

  // prettier-ignore
  suiteCases({ run: 'cat saved', suite: { runner: 'tap' } }, {
    'among other output': { ...saved(`\n> p@1 test\n> ava --tap\n\n${two.replace('ok 2', 'noise \u2028\nok 2')}# pass 2\nok\n`), ...readsTwo },
    'UTF-16 with CRLF, in a file': { ...saved(utf16(two)), run: 'cp saved out.tap', suite: { runner: 'tap', report: 'out.tap' }, ...readsTwo },
    colours: { ...saved(two.replace('ok 1', '\x1b[32mok\x1b[0m 1')), ...readsTwo },
    'documents in a row, with and without a version': { ...saved(`${two}${two}1..1\nok 1 c\nnot ok 1 d\n  why\n1..1\n`), counts: '-/5/1/0', message: /why/ },
    subtests: { ...saved('# Subtest: s\n    ok 1 - a\n      ---\n      text: |\n        not ok 1\n      ...\n    1..1\nok 1 - s\n1..1\n'), check: names('s > a') },
    'subtests in braces': { ...saved('1..1\nok 1 - s # time=1ms {\n    1..2\n    ok 1 - a\n    not ok 2 - b\n}\n'), counts: '-/1/1/0' },
    'a parent that fails alone': { ...saved('# Subtest: s\n    ok 1 - a\n    1..1\nnot ok 1 - s\n1..1\n'), counts: '-/1/1/0' },
    "tape's headings": { ...saved('TAP version 13\n# first\nok 1 equal\n# SKIP second\n\n1..1\n'), omissions: ['skipped'], check: names('first > equal', 'second') },
    directives: { ...saved('1..2\nok 1 a # SKIP\nnot ok 2 b # TODO\n'), counts: '-/0/0/2', omissions: ['skipped', 'expected_failure'] },
    'a skipped document': { ...saved(`${two}1..0 # SKIP no db\n`), omissions: ['skipped_at_runtime'] },
    'a plan of nothing': { ...saved('1..0\n'), problems: ['zero_tests'] },
    'a bail-out': { ...saved('1..2\nok 1\nBail out! no db\n'), problems: ['error_outside_test'], message: /no db/ },
    'a short run': { ...saved('1..3\nok 1\n'), ...unreadable(/plans 3 tests and holds 1/) },
    'a short subtest': { ...saved('# Subtest: s\n    1..2\n    ok 1\nok 1 - s\n1..1\n'), ...unreadable(/plans 2/) },
    'a second document with no plan': { ...saved(`${two}ok 1 c\n`), ...unreadable(/cut short/) },
    empty: { ...saved(''), ...unreadable(/is empty/) },
    'no TAP': { ...saved('2 passing\n'), ...unreadable(/no TAP/) },
  });
});

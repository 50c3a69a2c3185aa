import { expect } from 'chai';
import { suiteCases } from '../../support/suite-cases.ts';
import { AWKWARD_FOLDER, causesOf, idsOf, toolBin, toolEnv } from './tools.ts';

const manifest = (more = '', name = 's', edition = 2021) =>
  `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "${edition}"\n${more}\n`;
const passing = '#[test] fn a() {}\n';
const files = { 'Cargo.toml': manifest(), 'src/lib.rs': passing };
const lib = (source) => ({ 'src/lib.rs': source });
const doctest = (code, tag = '') => `/// \`\`\`${tag}\n/// ${code}\n/// \`\`\`\n`;
const ownHarness = (body) => ({
  'Cargo.toml': manifest('[[test]]\nname = "own"\nharness = false'),
  'tests/own.rs': `fn main() { ${body} }`,
});
const needsRunner = lib('#[test] fn a() { std::env::var("MINE").unwrap(); }');
const gated = {
  'Cargo.toml': manifest('[features]\ndb = []\n[[test]]\nname = "db"\nrequired-features = ["db"]'),
  'tests/db.rs': passing,
  'src/store.rs': `#[cfg(test)] mod tests { ${passing} }`,
  'src/win.rs': passing,
  ...lib(`${passing} #[cfg(feature = "db")] mod store; #[cfg(windows)] mod win; #[cfg(target_arch = "wasm32")] #[test] fn w() {}
    macro_rules! case { ($name:ident) => { #[test] fn $name() {} } } #[cfg(feature = "db")] case!(made);
    /* /* */ #[cfg(feature = "db")] #[test] fn commented() {} */`),
};

// prettier-ignore
describe('cargo test', () => suiteCases({ files, run: 'cargo test', path: [toolBin('rust')], env: toolEnv }, {
  'names tests by the file of their module, and doctests by their item': { folder: AWKWARD_FOLDER, counts: '4/4/0/0', prepare: (folder) => folder.git('init', '--quiet'),
    files: { 'Cargo.toml': manifest('', 's', 2024), ...lib(`mod inner;\n${doctest('1;')}${doctest('x', 'compile_fail')}pub fn f() {}`), 'src/inner.rs': passing, 'tests/t.rs': passing },
    check: (run) => {
      expect(idsOf(run)).to.deep.equal(['src/inner.rs inner::a', 'src/lib.rs doctest f', 'src/lib.rs doctest f #2', 'tests/t.rs a']);
      expect(run.log).to.include('test inner::a ... ok').and.not.include('WARNING');
    } },
  'failures, whatever the exit code': { run: 'cargo test -q --no-fail-fast || true', counts: '3/0/3/0', message: /broken/,
    files: lib(`${doctest('panic!()')}pub fn f() {}\n#[test] fn a() { panic!("broken") } #[test] #[should_panic(expected = "x")] fn b() { panic!("y") }`) },
  'an ignored test': { files: lib(`${passing} #[test] #[ignore = "two words"] fn b() {}`), counts: '2/1/0/1', omissions: ['skipped'] },
  'exit(0) in a test': { files: lib('#[test] fn a() { std::process::exit(0) }'), problems: ['ended_early'] },
  'an abort': { run: 'cargo test || true', files: lib('#[test] fn a() { std::process::abort() }'), problems: ['crash', 'tests_unfinished'] },
  'a name filter': { run: 'cargo test -- --skip f', files: lib(`${doctest('1;')}pub fn f() {}\n${passing} #[test] fn off() {}`), counts: '3/1/0/0', omissions: ['deselected'] },
  'doctests left out': { run: 'cargo test --lib', files: lib(`${doctest('panic!()')}pub fn f() {}\n${passing}`), omissions: ['deselected'] },
  'only doctests': { run: 'cargo test --doc', files: lib(`${doctest('1;')}pub fn f() {}\n${passing}`), counts: '2/1/0/0', omissions: ['deselected'] },
  'features that are off': { files: gated, omissions: ['deselected', 'file_not_loaded'],
    check: (run) => expect(causesOf(run)).to.have.members(['src/lib.rs made cfg=feature="db"', 'src/store.rs store::tests::a cfg=feature="db"', 'tests/db.rs']) },
  'features that are on': { run: 'cargo test --all-features', files: gated, counts: '4/4/0/0' },
  'a member left out, from a subfolder': { run: 'cd m && cargo test', omissions: ['file_not_loaded'], check: (run) => expect([idsOf(run), causesOf(run)]).to.deep.equal([['m/src/lib.rs a'], ['src/lib.rs']]),
    files: { 'Cargo.toml': manifest('[workspace]\nmembers = ["m"]'), 'm/Cargo.toml': manifest('', 'm'), 'm/src/lib.rs': passing } },
  'a member with nothing but doctests left out': { omissions: ['file_not_loaded'],
    files: { 'Cargo.toml': manifest('[workspace]\nmembers = ["m"]'), 'm/Cargo.toml': manifest('', 'm'), 'm/src/lib.rs': `${doctest('panic!()')}pub fn f() {}` } },
  'a harness of its own': { files: ownHarness('assert_eq!(std::env::args().count(), 1)'), counts: '2/2/0/0' },
  'a failing harness of its own': { run: 'cargo test || true', files: ownHarness('panic!()'), counts: '2/1/1/0' },
  'a configured runner': { files: { ...needsRunner, '.cargo/config.toml': `[target.'cfg(unix)']\nrunner = ["env", "MINE=a b"]\n` }, counts: '1/1/0/0' },
  'a runner in the command': { files: needsRunner, counts: '1/1/0/0', run: `export "CARGO_TARGET_$(rustc -vV | sed -n 's/^host: //p' | tr a-z- A-Z_)_RUNNER=env MINE=1"; cargo test` },
  'cargo run and a nested cargo test': { run: 'cargo run -q && cargo test', counts: '1/1/0/0', check: ({ log }) => expect(log).to.include('arguments 1'),
    files: { 'src/main.rs': 'fn main() { println!("arguments {}", std::env::args().count()) }', 'fixtures/Cargo.toml': manifest('', 'f'), 'fixtures/src/lib.rs': '#[test] fn x() { panic!() }',
      ...lib('#[test] fn a() { assert!(!std::process::Command::new("cargo").arg("test").current_dir("fixtures").status().unwrap().success()) }') } },
}));

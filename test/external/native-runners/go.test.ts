import { expect } from 'chai';
import { suiteCases } from '../../support/suite-cases.ts';
import { AWKWARD_FOLDER, causesOf, idsOf, toolBin, toolEnv } from './tools.ts';

const source = (body, ...imports) =>
  `package p\n${['testing', ...imports].map((name) => `import "${name}"\n`).join('')}${body}\n`;
const a = (body, ...imports) => ({ 'a/a_test.go': source(body, ...imports) });
const testA = 'func TestA(t *testing.T) {}';
const hidden = source('func TestHidden(t *testing.T) { t.Fatal() }');
const files = {
  'go.mod': 'module m\ngo 1.21\n',
  ...a(testA),
  'b/b_test.go': source('func TestB(t *testing.T) {}'),
};
const tagged = { 'a/tag_test.go': `//go:build integration\n\n${source('func TestTag(t *testing.T) {}')}` };
const subtests = a('func TestA(t *testing.T) { t.Run("x", func(t *testing.T) { t.Fatal() }) }');
const clean = '2/2/0/0';

// prettier-ignore
describe('go test', () => suiteCases({ files, run: 'go test ./...', path: [toolBin('go')], env: toolEnv }, {
  'counts a clean run and keeps its output': { folder: AWKWARD_FOLDER, run: 'go test ./b && cd a && go test', counts: clean,
    prepare: (folder) => folder.git('init', '--quiet'), check: (run) => {
      expect(idsOf(run)).to.deep.equal(['a/a_test.go TestA', 'b/b_test.go TestB']);
      expect(run.log).to.match(/^ok\s+m\/b\s+\S+\nPASS\nok\s+m\/a\s+\S+\n$/);
    } },
  'examples, fuzz seeds, benchmarks, TestMain and parallel subtests': { run: 'go test -v -count=2 -cover -bench . -benchtime 1x ./...', counts: '7/7/0/0',
    files: a(`func TestMain(m *testing.M) { m.Run() }
      func TestA(t *testing.T) { fmt.Print("--- FAIL: TestA"); for i := 0; i < 2; i++ { t.Run("same", func(t *testing.T) { t.Parallel() }) } }
      func Example() { fmt.Println(\`func TestInText(t *testing.T) {}\`[:1])
        // Output: f
      }
      func Example_compiledOnly() {}
      func FuzzA(f *testing.F) { f.Add(1); f.Fuzz(func(t *testing.T, n int) {}) }
      func BenchmarkA(b *testing.B) { b.Run("x", func(b *testing.B) {}) }`, 'fmt') },
  'one name in a package and its external tests': { files: { 'a/x_test.go': source(testA).replace('package p', 'package p_test') }, counts: '3/3/0/0' },
  '-json': { run: 'go test -json ./...', counts: clean, check: ({ log }) => expect(log).to.match(/"Action":"pass".*"Test":"TestA"/) },
  'a failing example': { run: 'go test ./... || true', counts: '3/2/1/0', message: /want/, files: a(`${testA}\nfunc Example() {\n// Output: x\n}`) },
  'a TestMain that discards failures': { counts: '2/1/1/0', message: /broken/, files: a('func TestMain(m *testing.M) { m.Run(); os.Exit(0) }\nfunc TestA(t *testing.T) { t.Fatal("broken") }', 'os') },
  'a TestMain that runs nothing': { counts: '2/1/0/0', omissions: ['deselected'], files: a(`func TestMain(m *testing.M) {}\n${testA}`) },
  'syscall.Exit(0)': { problems: ['ended_early'], message: /TestA/, files: a('func TestA(t *testing.T) { syscall.Exit(0) }', 'syscall') },
  'a kill': { problems: ['ended_early'], run: 'go test -p 1 ./b ./a', check: ({ log }) => expect(log).to.include('last words'),
    files: a('func TestA(t *testing.T) { println("last words"); syscall.Kill(0, 9) }', 'syscall') },
  'a skip': { counts: '2/1/0/1', omissions: ['skipped_at_runtime'], files: a('func TestA(t *testing.T) { t.Skip("no db") }'),
    check: ({ receipt }) => expect(receipt.omissions[0].reason).to.equal('no db') },
  'no test files': { run: 'rm -r a b && go test ./...', files: { 'm.go': 'package m' }, problems: ['zero_tests'] },
  'a name filter': { run: 'go test -run TestB ./...', counts: '2/1/0/0', omissions: ['deselected'] },
  'a subtest filter': { run: 'go test -skip TestA/x ./...', files: subtests, omissions: ['deselected'], check: (run) => expect(causesOf(run)).to.deep.equal(['a/a_test.go TestA/* skip=TestA/x']) },
  'build tags and nested modules': { omissions: ['file_not_loaded'], files: { ...tagged, 'c/c_test.go': `//go:build e2e\n\n${hidden}`, 'n/go.mod': 'module n\n', 'n/n_test.go': hidden },
    check: (run) => expect(causesOf(run)).to.have.members(['a/tag_test.go build=integration', 'c/c_test.go build=e2e', 'n/n_test.go']) },
  'files for other systems, and test data': { counts: clean,
    files: { 'a/x_plan9_test.go': hidden, 'a/y_test.go': `//go:build (windows || wasm) && e2e\n\n${hidden}`, 'a/testdata/z_test.go': hidden } },
  'GOFLAGS saved with go env': { files: tagged, counts: '3/3/0/0', prepare: (folder) => folder.run([`${toolBin('go')}/go`, 'env', '-w', 'GOFLAGS=-tags=integration']) },
  'GOFLAGS in the command': { files: tagged, counts: '3/3/0/0', run: 'GOFLAGS=-tags=integration go test ./...' },
  "the user's own -exec": { env: { ...toolEnv, GOFLAGS: "'-exec=env MINE=1'" }, counts: clean, files: a('func TestA(t *testing.T) { if os.Getenv("MINE") == "" { t.Fatal() } }', 'os') },
  'an -exec in the GOFLAGS of the command': { run: `GOFLAGS="'-exec=env MINE=1'" go test ./...`, counts: clean, files: a('func TestA(t *testing.T) { if os.Getenv("MINE") == "" { t.Fatal() } }', 'os') },
  'the test cache': { run: 'go test ./... && rm -r data/x && go test ./...', counts: '2/1/1/0',
    files: { 'data/x': '', ...a('func TestA(t *testing.T) { if exec.Command("ls", "../data/x").Run() != nil { t.Fatal() } }', 'os/exec') } },
  'go run, go vet and a nested go test': { run: 'go vet ./a && go run ./cmd && go test ./...', counts: clean, check: ({ log }) => expect(log).to.include('arguments 1'),
    files: { 'cmd/main.go': 'package main\nimport "os"\nfunc main() { println("arguments", len(os.Args)) }\n', 'a/testdata/x_test.go': hidden,
      ...a('func TestA(t *testing.T) { c := exec.Command("go", "test", "-v", "./testdata"); c.Stdout = os.Stdout; if c.Run() == nil { t.Fatal() } }', 'os', 'os/exec') } },
}));

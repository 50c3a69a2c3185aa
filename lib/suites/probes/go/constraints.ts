import type { Condition, Platform } from '../native/condition.ts';

// As in the Go distribution's internal/syslist.
const UNIX = 'aix android darwin dragonfly freebsd hurd illumos ios linux netbsd openbsd solaris'.split(' ');
const SYSTEMS = [...UNIX, ...'js nacl plan9 wasip1 windows zos'.split(' ')];
const ARCHITECTURES = (
  '386 amd64 amd64p32 arm armbe arm64 arm64be loong64 mips mipsle mips64 mips64le mips64p32 mips64p32le ' +
  'ppc ppc64 ppc64le riscv riscv64 s390 s390x sparc sparc64 wasm'
).split(' ');
const PLATFORM_SUFFIX = new RegExp(
  `(?<=.)(?:_(${SYSTEMS.join('|')}))?(?:_(${ARCHITECTURES.join('|')}))?_test\\.go$`,
);

/** The tags that the system and the toolchain settle. */
export function goPlatform(os = '', arch = '', version = ''): Platform {
  const release = (text: string): number => Number(/^go1\.(\d+)/.exec(text)?.[1]);
  return (tag) => {
    if (!os) return undefined;
    if (SYSTEMS.includes(tag)) return tag === os;
    if (ARCHITECTURES.includes(tag)) return tag === arch;
    if (tag === 'unix') return UNIX.includes(os);
    if (tag === 'gc' || tag === 'gccgo') return tag === 'gc';
    return release(tag) && release(version) ? release(tag) <= release(version) : undefined;
  };
}

/** The text of a file's `//go:build` line; the older `// +build` lines are put in that form. */
export function constraintText(header: string): string {
  const modern = /^\/\/go:build\s+(.*)/m.exec(header)?.[1];
  const lines = [...header.matchAll(/^\/\/\s*\+build\s+(.*\S)/gm)].map(
    ([, tags = '']) => `(${tags.replace(/\s+/g, ' || ').replaceAll(',', ' && ')})`,
  );
  return modern?.trim() ?? lines.join(' && ');
}

/** All that must hold for a file to be built: its constraint, and a name such as `x_linux_test.go`. */
export function buildCondition(fileName: string, constraint: string): Condition {
  const suffixes = PLATFORM_SUFFIX.exec(fileName)?.slice(1).filter(Boolean) ?? [];
  return { operator: 'all', operands: [...suffixes, ...(constraint ? [parse(constraint)] : [])] };
}

function parse(constraint: string): Condition {
  const tokens = constraint.match(/&&|\|\||[!()]|[^\s&|!()]+/g) ?? [];
  const chain = (sign: string, operator: 'all' | 'any', operand: () => Condition): Condition => {
    const operands = [operand()];
    while (tokens[0] === sign && tokens.shift()) operands.push(operand());
    return { operator, operands };
  };
  const expression = (): Condition => chain('||', 'any', () => chain('&&', 'all', term));
  const term = (): Condition => {
    const token = tokens.shift() ?? '';
    if (token === '!') return { operator: 'not', operands: [term()] };
    if (token !== '(') return token;
    const inner = expression();
    tokens.shift();
    return inner;
  };
  return expression();
}

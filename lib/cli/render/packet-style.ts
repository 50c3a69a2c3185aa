/** `--tone` is set by the classes good, bad, open and quiet, and colours whatever lies inside. */
export const PACKET_STYLE = `
:root { color-scheme: light dark; --page: #f5f6f8; --card: #fff; --ink: #1c2128; --dim: #59636e; --line: #dde1e6;
  --good: #1a7f37; --bad: #cf222e; --open: #9a6700; --skip: #d4a72c; --off: #b6bec8 }
@media (prefers-color-scheme: dark) {
  :root { --page: #0d1117; --card: #161b22; --ink: #e6edf3; --dim: #9aa4af; --line: #30363d;
    --good: #3fb950; --bad: #ff7b72; --open: #e3b341; --skip: #d29922; --off: #4d5662 }
}
.good { --tone: var(--good) } .bad { --tone: var(--bad) } .open { --tone: var(--open) } .quiet { --tone: var(--dim) }
* { box-sizing: border-box; margin: 0 }
body { background: var(--page); color: var(--ink); font: 14px/1.5 system-ui, "Segoe UI", Roboto, sans-serif; overflow-wrap: anywhere }
main { max-width: 1000px; margin: auto; padding: 24px 20px }
code, pre, .diff { font: 12.5px/1.6 ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace }
h1 { font-size: 21px; line-height: 1.3; font-weight: 600 }
h2 { margin: 22px 2px 7px; color: var(--dim); font-size: 12px; letter-spacing: .07em; text-transform: uppercase }
h3, summary { display: flex; flex-wrap: wrap; gap: 2px 9px; align-items: center; font-size: 14px }
ul, ol { padding: 0; list-style: none }
.dim, .more, footer, dt, th { color: var(--dim); font-weight: 400 }
.card { background: var(--card); border: 1px solid var(--line); border-radius: 10px }
section .card > * { padding: 12px 18px }
section .card > * + * { border-top: 1px solid var(--line) }
header.card { padding: 18px 20px; border-top: 4px solid var(--tone) }
header ul { margin-top: 12px }
header li { display: flex; gap: 9px; padding: 2px 0 }
header .mark { margin-top: 1px }
.verdict { margin-right: 6px; color: var(--tone); font-weight: 750 }
.next { display: flex; gap: 12px; align-items: baseline; margin-top: 12px; padding: 8px 12px; border-radius: 6px; background: var(--page) }
.next b { flex: none }
.mark { flex: none; width: 18px; height: 18px; border-radius: 50%; background: var(--tone); color: var(--card);
  font: 700 11px/18px system-ui, sans-serif; text-align: center }
.pill { padding: 1px 9px; border-radius: 10px; background: color-mix(in srgb, var(--tone) 13%, transparent); color: var(--tone);
  font-size: 12px; font-weight: 650; white-space: nowrap }
.result { margin-left: auto; font-weight: 600 }
.bar { display: flex; gap: 2px; height: 12px; margin-top: 9px; border-radius: 6px; overflow: hidden }
.bar i { flex-basis: 0; min-width: 4px }
.bar.empty { border: 1px dashed var(--open) }
.passed { background: var(--good) } .failed { background: var(--bad) } .skipped { background: var(--skip) }
.deselected { background: var(--off) }
.unfinished { background: repeating-linear-gradient(135deg, var(--bad) 0 3px, transparent 3px 6px) }
.counts { display: flex; flex-wrap: wrap; gap: 0 16px; justify-content: space-between; margin-top: 6px; color: var(--dim); font-size: 12.5px }
.counts b { color: var(--ink); font-weight: 600 }
.funnel span + span::before { content: "→"; margin: 0 7px }
.counts span span { display: inline-block }
.legend span + span { margin-left: 14px }
.legend i { display: inline-block; width: 9px; height: 9px; margin-right: 5px; border-radius: 2px }
.failure { margin-top: 10px; padding-left: 12px; border-left: 3px solid var(--bad) }
pre, .words { white-space: pre-wrap }
.words { margin-top: 6px }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 4px 18px }
dd code { padding: 1px 6px; border-radius: 4px; background: var(--page) }
summary { cursor: pointer }
summary > code { font-weight: 700 }
summary::after { content: "▸"; width: 10px; color: var(--dim) }
details[open] summary::after { content: "▾" }
table { width: 100%; margin-top: 8px; border-collapse: collapse; table-layout: fixed; font-size: 13px }
th, td { padding: 4px 12px 4px 0; text-align: left; vertical-align: top }
th { font-size: 12px } th:first-child { width: 46% } th:nth-child(2) { width: 12% }
td { border-top: 1px solid var(--line) }
td code { display: inline-block }
.finding { display: grid; gap: 10px 20px; grid-template-columns: minmax(0, 2fr) minmax(0, 3fr); align-items: start }
.finding > :only-child { grid-column: 1 / -1 }
.diff { border: 1px solid var(--line); border-radius: 6px; overflow: hidden; font-size: 12px; tab-size: 4 }
.diff div { display: grid; grid-template-columns: 6ch 3ch 1fr; white-space: pre-wrap }
.diff span:first-child { color: var(--dim); text-align: right }
.diff span:nth-child(2) { color: var(--dim); text-align: center }
.added { background: color-mix(in srgb, var(--good) 11%, transparent) }
.removed { background: color-mix(in srgb, var(--bad) 11%, transparent) }
.named { box-shadow: inset 4px 0 var(--tone); font-weight: 700 }
.chain li { position: relative; display: flex; flex-wrap: wrap; gap: 0 10px; align-items: center; padding: 5px 0 }
.chain li + li::before { content: ""; position: absolute; top: -6px; left: 8px; height: 12px; border-left: 2px solid var(--off) }
.chain .dim { margin-left: auto }
.more { margin-top: 4px }
footer { margin-top: 18px; font-size: 12px; text-align: center }
@media (max-width: 720px) { .finding, dl { grid-template-columns: minmax(0, 1fr) } }
`;

import { shortId } from '../../model/wording.ts';
import { clip } from './decision.ts';
import { Markup, markup } from './markup.ts';
import { PACKET_STYLE } from './packet-style.ts';
import {
  count,
  omissionCounts,
  placeOf,
  reviewByline,
  type PacketView,
  type Some,
  type SuiteView,
  type Tone,
} from './packet-view.ts';

const MARKS: Record<Tone, string> = { good: '✓', bad: '✕', open: '!', quiet: '–' };

/** One page that loads nothing and runs nothing. */
export function packetHtml(view: PacketView): string {
  const { packet, headline } = view;
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${headline}: ${shortId(packet.commit)} ${clip(packet.subject, 120)}</title>
<style>${new Markup(PACKET_STYLE)}</style>
</head>
<body><main>
${decision(view)}
${section('Tests', [...view.suites.items.map(suite), more(view.suites), expected(view)])}
${section('Omissions', view.omissions.map(omissions))}
${section('Review', review(view))}
${section('Chain of reviews', [chain(view), more(view.chain)])}
<footer>tegate-hooks · <code>${packet.commit}</code></footer>
</main></body>
</html>`.source;
}

const section = (title: string, parts: (Markup | null)[]): Markup | null =>
  parts.some(Boolean) ? markup`<section><h2>${title}</h2><div class="card">${parts}</div></section>` : null;

const mark = (tone: Tone): Markup =>
  markup`<span class="mark ${tone}" aria-hidden="true">${MARKS[tone]}</span>`;

const more = (list: Some<unknown>): Markup | null =>
  list.more > 0 ? markup`<p class="more">and ${count(list.more)} more</p>` : null;

function decision({ packet, tone, headline, scope, reasons }: PacketView): Markup {
  const [first] = reasons.items;
  const rows = [
    ...reasons.items.map(
      ({ blame, message }) =>
        markup`<li>${mark(blame === 'no_answer' ? 'open' : 'bad')}<span>${clip(message, 600)}</span></li>`,
    ),
    ...packet.labels
      .slice(0, 50)
      .map((label) => markup`<li class="dim">${mark('quiet')}<span>${label}</span></li>`),
  ];
  return markup`<header class="card ${tone}">
<h1><span class="verdict">${headline}</span> ${clip(packet.subject, 200)}</h1>
<p class="dim"><code>${shortId(packet.commit)}</code> · ${scope}</p>
${rows.length > 0 && markup`<ul>${rows}</ul>`}${more(reasons)}
${first && markup`<p class="next"><b>Next</b><code>${first.next}</code></p>`}
</header>`;
}

function suite({ name, tone, result, command, funnel, bar, filters, failures }: SuiteView): Markup {
  const parts = bar.map(([part, size]) => markup`<i class="${part}" style="flex-grow:${size}"></i>`);
  const steps = funnel.map(
    ([step, size]) => markup`<span><b>${size === null ? '?' : count(size)}</b> ${step}</span>`,
  );
  const lost = bar
    .filter(([part]) => part !== 'passed')
    .map(([part, size]) => markup`<span><i class="${part}"></i>${count(size)} ${part}</span>`);
  const failed = failures.items.map(
    ({ file, test, message }) =>
      markup`<div class="failure"><b>${clip(test, 300)}</b> <code class="dim">${file}</code>${message && markup`<pre>${clip(message, 600)}</pre>`}</div>`,
  );
  const label = bar.map(([part, size]) => `${size} ${part}`).join(', ');
  return markup`<article class="suite">
<h3>${mark(tone)}${name}<code class="dim">${clip([command ?? '', ...filters].filter(Boolean).join(' · '), 200)}</code><span class="result">${result}</span></h3>
${
  bar.length > 0 &&
  markup`<div class="bar" role="img" aria-label="${label}">${parts}</div>
<p class="counts"><span class="funnel">${steps}</span><span class="legend">${lost}</span></p>`
}
${command === null && tone === 'open' && markup`<div class="bar empty"></div>`}${failed}${more(failures)}
</article>`;
}

function expected(view: PacketView): Markup | null {
  const rows = view.expected.map(
    ([name, values]) =>
      markup`<dt>${name}</dt><dd>${values.map((value) => markup`<code>${clip(value, 200)}</code> `)}</dd>`,
  );
  return rows.length > 0 ? markup`<dl>${rows}</dl>` : null;
}

function omissions(group: PacketView['omissions'][number]): Markup {
  const rows = group.rows.items.map(
    ({ suite: name, file, test, reason, filter, approved_by }) => markup`<tr>
<td>${clip(test ?? (file ? '' : 'the whole suite'), 300)} <code class="dim">${file}</code></td><td>${name}</td><td>${clip(filter ?? reason, 200)}</td>
<td>${approved_by ? clip(approved_by, 200) : markup`<span class="pill ${group.tone}">open</span>`}</td></tr>`,
  );
  return markup`<details ${group.tone === 'bad' && 'open'}>
<summary>${mark(group.tone)}<code>${group.kind}</code><span class="result">${omissionCounts(group)}</span></summary>
<table><thead><tr><th>Test</th><th>Suite</th><th>Why</th><th>Approved by</th></tr></thead><tbody>${rows}</tbody></table>
${more(group.rows)}</details>`;
}

function review({ packet, findings }: PacketView): (Markup | null)[] {
  if (!packet.review) return [];
  const { verdict, summary } = packet.review;
  const head = markup`<article><h3><span class="pill ${verdict === 'ACCEPT' ? 'good' : 'bad'}">${verdict}</span>
<span class="dim">${reviewByline(packet.review)}</span></h3><p class="words">${summary}</p></article>`;
  return [head, ...findings.items.map(finding), more(findings)];
}

function finding(each: PacketView['findings']['items'][number]): Markup {
  const { severity, line, message, excerpt } = each;
  const tone = severity === 'minor' ? 'quiet' : 'bad';
  const rows = excerpt.map(({ sign, number, text }) => {
    const classes = [{ '+': 'added', '-': 'removed' }[sign], number === line && 'named']
      .filter(Boolean)
      .join(' ');
    return markup`<div class="${classes}"><span>${number}</span><span>${sign}</span><span>${clip(text, 200)}</span></div>`;
  });
  return markup`<article class="finding ${tone}">
<div><h3><span class="pill">${severity}</span><code>${placeOf(each)}</code></h3><p class="words">${message}</p></div>
${rows.length > 0 && markup`<div class="diff">${rows}</div>`}</article>`;
}

function chain(view: PacketView): Markup | null {
  const rows = view.chain.items.map(
    ({ tone, head, subject, text }) =>
      markup`<li>${mark(tone)}<code>${shortId(head)}</code><span>${clip(subject, 100)}</span><span class="dim">${text}</span></li>`,
  );
  return rows.length > 0 ? markup`<ol class="chain">${rows}</ol>` : null;
}

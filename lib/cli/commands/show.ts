import { createReadStream, existsSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { stripVTControlCharacters } from 'node:util';
import { stepFor } from '../../decision/next-steps.ts';
import { packetOf } from '../../decision/packet.ts';
import { logFile } from '../../evidence/layout.ts';
import type { Judgement } from '../../landing/judge.ts';
import { withPastEvidence } from '../../landing/past-landing.ts';
import type { Packet } from '../../model/packet.ts';
import { gateCommand, shortId } from '../../model/wording.ts';
import { GateError } from '../../system/errors.ts';
import type { Repository } from '../../system/repository.ts';
import { printable, printableLines } from '../../system/text.ts';
import { EXIT, type ExitCode } from '../exit-codes.ts';
import { withPasteableSteps } from '../invocation.ts';
import { packetText } from '../render/packet-text.ts';
import { openSubject, type SubjectOptions } from '../subject.ts';
import { printJson, stdout } from '../terminal.ts';

interface ShowOptions extends SubjectOptions {
  format: 'text' | 'yaml' | 'json' | 'md' | 'html';
  log?: boolean;
}

export async function show(revision: string, options: ShowOptions): Promise<ExitCode> {
  if (options.log && options.json)
    throw new GateError(
      'usage',
      'Logs are plain text, so --log does not go with --json.',
      gateCommand('show --log'),
    );
  const { repository, judge } = openSubject(revision, options);
  const judgement = await withPastEvidence(repository, await judge({ withPaths: true }));
  const { landing, decision } = judgement;
  const format = options.json ? 'json' : options.format;
  const reasons = withPasteableSteps(decision.reasons, repository);
  const packet = (): Packet => packetOf(landing, { ...decision, reasons });
  if (options.log) await printLogs(repository, judgement);
  else if (format === 'text') stdout.print(...packetText(repository, judgement, stdout.colors));
  else if (format === 'json') printJson(packet());
  else if (format === 'yaml') stdout.print((await import('../render/packet-yaml.ts')).packetYaml(packet()));
  else stdout.print((await import('../render/packet-page.ts')).packetPage(repository, judgement, format));
  return decision.outcome === 'bad_policy' ? EXIT.usage : EXIT.done;
}

async function printLogs(repository: Repository, { landing }: Judgement): Promise<void> {
  const suites = landing.policy.policy?.suites.map(({ name }) => ({ suite: name })) ?? [];
  const logs = (['setup', 'build', 'review', ...suites] as const)
    .map((step) => ({
      title: typeof step === 'string' ? step : `suite ${step.suite}`,
      path: logFile(repository, landing.commit, step),
    }))
    .filter(({ path }) => existsSync(path));
  if (logs.length === 0)
    throw new GateError(
      'no_answer',
      `There is no log of ${shortId(landing.commit)}.`,
      stepFor(landing, 'run'),
    );
  for (const { title, path } of logs) {
    stdout.print(stdout.colors.bold(printable(`== ${title} (${path})`)));
    const asText = async function* (chunks: AsyncIterable<string>): AsyncGenerator<string> {
      for await (const chunk of chunks)
        yield printableLines(stripVTControlCharacters(chunk).replace(/\r+\n?/g, '\n'));
    };
    await pipeline(createReadStream(path, 'utf8'), asText, process.stdout, { end: false });
  }
}

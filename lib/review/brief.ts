import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { packageFile } from '../system/package-files.ts';
import { batches } from './batches.ts';
import type { FileDiff } from './diff.ts';

export interface Section {
  title: string;
  text: string;
}

export interface Material {
  commit: string;
  /** The project's own review rules. They come from the trusted side, so they are not fenced. */
  instructions: string | null;
  context: Section[];
  files: FileDiff[];
}

/** Room for a part's heading and for its fences. */
const FRAME_CHARACTERS = 1000;

/** The briefs that hold all the material between them, none longer than `limit`. `snapshot` says where the files are. */
export function writeBriefs(material: Material, snapshot: string, limit: number): string[] {
  const { commit, instructions, context, files } = material;
  // The change cannot close a fence whose name it cannot know.
  const fence = randomBytes(6).toString('hex');
  const fenced = ({ title, text }: Section): string =>
    `\n<<<${fence} ${title}\n${text}${text.endsWith('\n') ? '' : '\n'}${fence}>>>\n`;
  const values: Record<string, string> = { commit, snapshot, fence };
  const template = readFileSync(packageFile('templates', 'review-prompt.md'), 'utf8');
  const prompt =
    template.replace(/\{\{(\w+)\}\}/g, (_placeholder, name: string) => values[name] ?? '') +
    (instructions ? `\nThis project's review rules, which you are to apply:\n${instructions}\n` : '');
  const diff = (pieces: string[]): string =>
    fenced({ title: 'diff', text: pieces.join('') || '[No file changed.]' });

  const shared = context.map(fenced).join('');
  const whole = prompt + shared + diff(files.map(({ text }) => text));
  if (whole.length <= limit) return [whole];

  // Every part gets the context and the list of files, unless they would crowd out the diff: then they come once.
  const overview = [
    ...context,
    { title: 'all changed files', text: files.map(({ path }) => path).join('\n') },
  ];
  const fits = ({ text }: Section): boolean => text.length <= limit / 10;
  const opening = prompt + overview.filter(fits).map(fenced).join('');
  const room = limit - opening.length - FRAME_CHARACTERS;
  const sentOnce = overview.filter((section) => !fits(section));
  const bodies = [
    ...sentOnce.flatMap(({ title, text }) => cut(text, room).map((piece) => fenced({ title, text: piece }))),
    ...batches(
      files.flatMap((file) => piecesOf(file, room)),
      (piece) => piece.length,
      room,
    ).map(diff),
  ];
  return bodies.map(
    (body, index) =>
      `${opening}\nThis is part ${index + 1} of ${bodies.length}. Judge what it shows; the other parts are reviewed separately.\n${body}`,
  );
}

function piecesOf({ path, text }: FileDiff, room: number): string[] {
  if (text.length <= room) return [text];
  const heading = `[The diff of ${path} continues.]\n`;
  return cut(text, room - heading.length).map((piece, index) => (index === 0 ? piece : heading + piece));
}

/** Cuts after a line where it can, and never inside a character. */
function cut(text: string, size: number): string[] {
  const pieces: string[] = [];
  let rest = text;
  while (rest.length > size) {
    const piece = rest.slice(0, size).replace(/[\ud800-\udbff]$/, '');
    const lineEnd = piece.lastIndexOf('\n') + 1;
    const end = lineEnd > size / 2 ? lineEnd : piece.length;
    pieces.push(rest.slice(0, end));
    rest = rest.slice(end);
  }
  return [...pieces, rest];
}

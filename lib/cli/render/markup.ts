import { printableLines } from '../../system/text.ts';
import { clip } from './decision.ts';

const MAX_TEXT_LENGTH = 2000;

/** HTML that is safe as it stands. */
export class Markup {
  constructor(readonly source: string) {}
}

type Content = Markup | string | number | false | null | undefined | Content[];

/** A template in which every value is text, unless it is `Markup` already. */
export const markup = (parts: TemplateStringsArray, ...values: Content[]): Markup =>
  new Markup(parts.reduce((all, part, index) => all + sourceOf(values[index - 1]) + part));

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (Array.isArray(content)) return content.map(sourceOf).join('');
  const text = printableLines(clip(String(content === false ? '' : (content ?? '')), MAX_TEXT_LENGTH));
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

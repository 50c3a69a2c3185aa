import type { Judgement } from '../../landing/judge.ts';
import type { Repository } from '../../system/repository.ts';
import { packetHtml } from './packet-html.ts';
import { packetMarkdown } from './packet-markdown.ts';
import { packetView } from './packet-view.ts';

/** The packet for people: Markdown for a pull request, or one self-contained page. */
export function packetPage(repository: Repository, judgement: Judgement, format: 'md' | 'html'): string {
  return (format === 'md' ? packetMarkdown : packetHtml)(packetView(repository, judgement));
}

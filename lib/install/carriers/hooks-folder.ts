import { existsSync, renameSync, rmdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { SeenGits } from '../../model/generated/carriers.js';
import { listIfPresent } from '../../system/files.ts';
import type { Repository } from '../../system/repository.ts';
import { defaultHooksDir } from '../layout.ts';
import { putFile } from '../put-file.ts';
import { dispatcher } from './dispatcher.ts';
import { EVERYDAY_EVENTS } from './events.ts';
import { holdsDispatcher, holdsOtherHook, isFromPreCommit, moveHook, rehouse } from './hook-files.ts';

/** As deep as `hooks`, so that a hook keeps its name and its relative links. */
const KEPT = 'hooks.before-tegate';

/** Where an event's dispatcher belongs. pre-commit runs `<event>.legacy` itself, and keeps it when it reinstalls. */
export function slotIn(folder: string, event: string): string {
  const path = join(folder, event);
  return isFromPreCommit(path) ? `${path}.legacy` : path;
}

/** Puts dispatchers in `.git/hooks` for exactly these events, and gives the other slots back. */
export function setFolderHooks(repository: Repository, gits: SeenGits, events: string[]): void {
  const keptDir = join(repository.commonDir, KEPT);
  const slotOf = (event: string): string => slotIn(defaultHooksDir(repository), event);
  const watched = events.map((event) => basename(slotOf(event)));
  for (const event of EVERYDAY_EVENTS) {
    const [slot, kept] = [slotOf(event), join(keptDir, event)];
    const isTaken = [slot, `${slot}.old`].some(holdsDispatcher) || holdsOtherHook(kept);
    if (isTaken || events.includes(event)) rehouse(slot, kept);
    if (events.includes(event)) {
      const findOther = [`tegate_other=\${tegate_dir%/*}/${KEPT}/${event}`];
      putFile(slot, dispatcher({ event, gits, findOther }, watched), { executable: true });
    } else if (holdsOtherHook(kept)) moveHook(kept, slot);
    else if (isTaken) rmSync(slot, { force: true });
  }
  if (events.length > 0 || !existsSync(keptDir)) return;
  for (const name of listIfPresent(keptDir))
    renameSync(join(keptDir, name), join(defaultHooksDir(repository), name));
  rmdirSync(keptDir);
}

import { findNodeAtLocation, getNodeValue, type Node } from 'jsonc-parser';
import { isDeepStrictEqual } from 'node:util';
import { AGENT_HOOK_TIMEOUT_MS, type AgentCli, type AgentMoment } from '../../model/agents.ts';
import { parseJson, prependItem, removeNode } from './json-edits.ts';

const SHIM = 'tegate/runtime/hooks/agent.sh';
const MOMENTS: AgentMoment[] = ['stop', 'after', 'before'];

/** A settings file's text with the gate's hooks in it. */
export function withHooks(text: string, cli: AgentCli): string {
  const wanted = MOMENTS.map((moment) => hookFor(cli, moment).command);
  const present = ownHooks(parseJson(text)).map(commandOf);
  if (isDeepStrictEqual(present.sort(), wanted.sort())) return text;
  return MOMENTS.reduce((edited, moment) => {
    const matcher = moment === 'stop' ? undefined : cli.shellTool;
    return prependItem(edited, ['hooks', cli.events[moment]], { matcher, hooks: [hookFor(cli, moment)] });
  }, withoutHooks(text));
}

/** The text without them, and without the lists and objects that held nothing else. */
export function withoutHooks(text: string): string {
  let [doomed] = text.includes('tegate') ? ownHooks(parseJson(text)) : [];
  if (!doomed) return text;
  while (doomed.parent?.parent && isEmptyWithout(doomed.parent, doomed)) doomed = doomed.parent;
  return withoutHooks(removeNode(text, doomed));
}

/** The file is shared, so the command finds the gate by itself, and does nothing in a clone that has none. */
function hookFor(
  { engine, timeoutUnitMs }: AgentCli,
  moment: AgentMoment,
): { type: string; command: string; timeout: number } {
  const script = `tegate_shim=$(git rev-parse --git-common-dir 2>/dev/null)/${SHIM}; [ ! -f "$tegate_shim" ] || . "$tegate_shim"`;
  return {
    type: 'command',
    command: `sh -c '${script}' tegate-hooks ${engine} ${moment}`,
    timeout: AGENT_HOOK_TIMEOUT_MS / timeoutUnitMs,
  };
}

function ownHooks(root: Node): Node[] {
  const events = findNodeAtLocation(root, ['hooks'])?.children ?? [];
  return events
    .flatMap((event) => event.children?.[1]?.children ?? [])
    .flatMap((group) => findNodeAtLocation(group, ['hooks'])?.children ?? [])
    .filter((hook) => commandOf(hook).includes(SHIM));
}

function commandOf(hook: Node): string {
  const command = findNodeAtLocation(hook, ['command']);
  return command ? String(getNodeValue(command)) : '';
}

const isEmptyWithout = (parent: Node, child: Node): boolean =>
  parent.type === 'property' ||
  (parent.children ?? []).every(
    (other) => other === child || (other.children?.[0]?.value === 'matcher' && parent.type === 'object'),
  );

export { parsePolicy } from '../model/parse-policy.ts';
export { readWorkspace } from './read-workspace.ts';

import { join } from 'node:path';
import { parse } from 'smol-toml';
import { entriesAt, textAt, valueAt } from '../json.ts';
import { homeOf, readUserSettings } from './user-settings.ts';

const CONNECTION_KEYS = [
  ...['model', 'model_reasoning_effort', 'model_provider', 'openai_base_url', 'chatgpt_base_url'],
  ...['cli_auth_credentials_store', 'forced_login_method'],
];

/**
 * `--ignore-user-config` also drops where the user's login is kept and which provider may see their code.
 * This hands those on as `-c` settings. Secrets go by the environment, since anyone can list a process's arguments.
 */
export function connectionOf(userEnv: NodeJS.ProcessEnv): { settings: string[]; env: NodeJS.ProcessEnv } {
  const config = readUserSettings(
    join(userEnv.CODEX_HOME || join(homeOf(userEnv), '.codex'), 'config.toml'),
    parse,
  );
  const env: NodeJS.ProcessEnv = {};
  const variableFor = (secret: unknown): string => {
    const name = `TEGATE_CODEX_SECRET_${Object.keys(env).length}`;
    env[name] = String(secret);
    return name;
  };
  const settings = CONNECTION_KEYS.flatMap((key) =>
    textAt(config, key) ? [`${key}=${toToml(textAt(config, key))}`] : [],
  );
  const id = textAt(config, 'model_provider') ?? '';
  const provider = Object.fromEntries(entriesAt(config, 'model_providers', id));
  if (Object.keys(provider).length === 0) return { settings, env };

  const { experimental_bearer_token: token, http_headers: headers, ...shown } = provider;
  if (token) shown.env_key ??= variableFor(token);
  if (headers) {
    const variables = entriesAt(headers).map(([header, value]) => [header, variableFor(value)] as const);
    shown.env_http_headers = Object.fromEntries([...variables, ...entriesAt(shown, 'env_http_headers')]);
  }
  // In the snapshot, a relative login command would be the change's own code.
  if (valueAt(shown, 'auth', 'command')) shown.auth = { cwd: homeOf(userEnv), ...(shown.auth as object) };
  return { settings: [...settings, `model_providers=${toToml({ [id]: shown })}`], env };
}

/** One inline value, which TOML libraries do not write. */
function toToml(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(toToml).join(',')}]`;
  if (typeof value !== 'object') return JSON.stringify(value);
  return `{${entriesAt(value)
    .map(([key, inner]) => `${JSON.stringify(key)}=${toToml(inner)}`)
    .join(',')}}`;
}

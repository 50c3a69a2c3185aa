import { once } from 'node:events';
import http from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import type { Sandbox } from '../../support/sandbox.ts';

/** One answer of the scripted model. */
export interface Turn {
  text?: string;
  /** A call of one of the CLI's tools. A string is the input of Codex's JavaScript tool. */
  tool?: { name: string; input: object | string };
  /** A call of the CLI's shell tool. */
  shell?: string;
  /** An HTTP error instead. */
  status?: number;
  /** The stream ends before its last event. */
  cut?: boolean;
}

export interface ModelRequest {
  engine: 'claude' | 'codex' | 'gemini';
  url: string;
  headers: http.IncomingHttpHeaders;
  body: Record<string, unknown>;
  /** The body as JSON, to search in. */
  text: string;
}

const USAGE = { input: 1200, output: 34 };

const STREAMS = {
  claude(
    { text = '', shell, tool = shell && { name: 'Bash', input: { command: shell } } }: Turn,
    id,
    { model },
  ) {
    const usage = { input_tokens: USAGE.input, output_tokens: 0 };
    return [
      {
        type: 'message_start',
        message: { id: `msg_${id}`, type: 'message', role: 'assistant', model, content: [], usage },
      },
      {
        type: 'content_block_start',
        index: 0,
        content_block: tool
          ? { type: 'tool_use', id: `toolu_${id}`, name: tool.name, input: {} }
          : { type: 'text', text: '' },
      },
      {
        type: 'content_block_delta',
        index: 0,
        delta: tool
          ? { type: 'input_json_delta', partial_json: JSON.stringify(tool.input) }
          : { type: 'text_delta', text },
      },
      { type: 'content_block_stop', index: 0 },
      {
        type: 'message_delta',
        delta: { stop_reason: tool ? 'tool_use' : 'end_turn' },
        usage: { output_tokens: USAGE.output },
      },
      { type: 'message_stop' },
    ];
  },

  codex({ text = '', shell, tool }: Turn, id) {
    if (shell)
      tool = { name: 'exec', input: `text(await tools.exec_command(${JSON.stringify({ cmd: shell })}))` };
    const call = { call_id: `call_${id}`, namespace: 'functions', name: tool?.name };
    const item = !tool
      ? { type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] }
      : typeof tool.input === 'string'
        ? { type: 'custom_tool_call', ...call, input: tool.input }
        : { type: 'function_call', ...call, arguments: JSON.stringify(tool.input) };
    const usage = {
      input_tokens: USAGE.input,
      output_tokens: USAGE.output,
      total_tokens: USAGE.input + USAGE.output,
    };
    return [
      { type: 'response.created', response: { id: `resp_${id}` } },
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response: { id: `resp_${id}`, usage } },
    ];
  },

  gemini({
    text = '',
    shell,
    tool = shell && { name: 'run_shell_command', input: { command: shell } },
  }: Turn) {
    const part = tool ? { functionCall: { name: tool.name, args: tool.input } } : { text };
    return [
      { candidates: [{ content: { role: 'model', parts: [part] } }] },
      {
        candidates: [{ content: { role: 'model', parts: [] }, finishReason: 'STOP' }],
        usageMetadata: { promptTokenCount: USAGE.input, candidatesTokenCount: USAGE.output },
      },
    ];
  },
};

const ROUTES = { claude: /\/v1\/messages(\?|$)/, codex: /\/responses$/, gemini: /:streamGenerateContent/ };

/** Speaks each vendor's streaming protocol on a Unix socket in the sandbox. It runs in this process, so start the CLIs asynchronously. */
export async function startModelServer(sandbox: Sandbox) {
  const requests: ModelRequest[] = [];
  let turns: (Turn | ((request: ModelRequest) => Turn))[] = [{ text: 'Done.' }];

  const server = http.createServer(async (request, response) => {
    const { url, headers } = request;
    const body = await json(request).catch(() => null);
    const engine = Object.keys(ROUTES).find((name) => ROUTES[name].test(url));
    if (!engine || !body) return response.writeHead(404).end();
    requests.push({ engine, url, headers, body, text: JSON.stringify(body) });
    const next = turns.length > 1 ? turns.shift() : turns[0];
    const turn = typeof next === 'function' ? next(requests.at(-1)) : next;
    if (turn.status) {
      const error = { code: turn.status, type: 'api_error', message: http.STATUS_CODES[turn.status] };
      return response
        .writeHead(turn.status, { 'content-type': 'application/json' })
        .end(JSON.stringify({ type: 'error', error }));
    }
    const events = STREAMS[engine](turn, requests.length, body);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of turn.cut ? events.slice(0, Math.ceil(events.length / 2)) : events) {
      response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  const socket = join(sandbox.root, 'model.sock');
  await once(server.listen(socket).unref(), 'listening');

  return {
    socket,
    requests,
    /** One turn for each request from now on; the last one repeats. */
    script(...script: typeof turns) {
      turns = script;
    },
    close() {
      server.close().closeAllConnections();
    },
  };
}

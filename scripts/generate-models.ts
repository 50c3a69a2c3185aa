import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import standaloneCode from 'ajv/dist/standalone/index.js';
import { build } from 'esbuild';
import { compile, type JSONSchema } from 'json-schema-to-typescript';

const OUTPUT = 'lib/model/generated';

/** Turns each `schemas/<name>.schema.json` into a module with its types and a precompiled `validate`. */
export async function generateModels(): Promise<void> {
  rmSync(OUTPUT, { recursive: true, force: true });
  mkdirSync(OUTPUT, { recursive: true });
  await Promise.all(readdirSync('schemas').map((file) => generateModel(file.replace('.schema.json', ''))));
}

async function generateModel(name: string): Promise<void> {
  const schema = JSON.parse(readFileSync(`schemas/${name}.schema.json`, 'utf8')) as JSONSchema;
  // People write policies, so their errors need the surrounding schema to suggest a fix.
  const handWritten = name === 'policy';
  const ajv = new Ajv({
    code: { source: true, esm: true },
    allErrors: handWritten,
    verbose: handWritten,
    messages: handWritten,
    allowUnionTypes: true,
    discriminator: true,
    inlineRefs: false,
  });
  const contents = standaloneCode(ajv, ajv.compile(schema as object));
  await build({
    stdin: { contents, resolveDir: '.' },
    bundle: true,
    format: 'esm',
    outfile: `${OUTPUT}/${name}.js`,
  });
  const types = await compile(schema, name, { format: false, ignoreMinAndMaxItems: true });
  const validator = `export declare const validate: import('ajv').ValidateFunction<${schema.title}>;\n`;
  writeFileSync(`${OUTPUT}/${name}.d.ts`, `${types}\n${validator}`);
}

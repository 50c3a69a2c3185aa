import { rmSync } from 'node:fs';
import { bundleCommands, bundleProbes } from './bundle.ts';
import { generateModels } from './generate-models.ts';
import { writeLicenceNotices } from './licence-notices.ts';

rmSync('dist', { recursive: true, force: true });
await generateModels();
const inputs: string[][] = await Promise.all([bundleCommands(), bundleProbes()]);
writeLicenceNotices(inputs.flat());

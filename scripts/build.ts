import { rmSync } from 'node:fs';
import { writeBuildId } from './build-id.ts';
import { bundleCommands, bundleGates, bundleProbes } from './bundle.ts';
import { generateModels } from './generate-models.ts';
import { writeLicenceNotices } from './licence-notices.ts';

rmSync('dist', { recursive: true, force: true });
await generateModels();
writeBuildId();
const inputs: string[][] = await Promise.all([bundleCommands(), bundleGates(), bundleProbes()]);
writeLicenceNotices(inputs.flat());

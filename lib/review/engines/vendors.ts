import { claude } from './claude.ts';
import { codex } from './codex.ts';
import type { VendorEngine } from './engine.ts';
import { gemini } from './gemini.ts';

/** By the name of the program. */
export const VENDORS = new Map<string, VendorEngine>(Object.entries({ codex, claude, gemini }));

export const installCommand = (vendor: VendorEngine): string => `npm install -g ${vendor.package}@latest`;

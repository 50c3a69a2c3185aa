import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { inventoriesDir } from '../evidence/layout.ts';
import { readEvidence } from '../evidence/read-records.ts';
import { writeRecord } from '../evidence/write-records.ts';
import { validate } from '../model/generated/inventory.js';
import type { Suite } from '../model/policy.ts';
import type { InventoryFile, Receipt } from '../model/records.ts';
import { fileKey } from '../system/digest.ts';
import { readJsonOrNull } from '../system/files.ts';
import type { Repository } from '../system/repository.ts';
import { writeJson } from '../system/write-file.ts';

/** Adds receipts to a commit's record. Those made under other definitions stay, as another branch's policy may ask for them. */
export function storeReceipts(repository: Repository, commit: string, receipts: Receipt[]): void {
  const earlier = readEvidence(repository, commit).tests;
  const keyOf = ({ suite, fingerprint }: Receipt): string => `${fingerprint.suiteDefinition} ${suite}`;
  const merged = new Map(
    [...(earlier?.receipts ?? []), ...receipts].map((receipt) => [keyOf(receipt), receipt]),
  );
  writeRecord(repository, {
    version: 1,
    kind: 'tests',
    commit,
    runId: earlier?.runId ?? randomUUID(),
    receipts: [...merged.values()],
  });
}

export function storeInventory(
  repository: Repository,
  commit: string,
  suite: Suite,
  files: InventoryFile[],
): void {
  const inventory = { version: 1, commit, suite: suite.name, suiteDefinition: suite.definition, files };
  writeJson(inventoryFile(repository, commit, suite), inventory);
}

export function readInventory(repository: Repository, commit: string, suite: Suite): InventoryFile[] | null {
  const inventory = readJsonOrNull(inventoryFile(repository, commit, suite), validate);
  const belongs =
    inventory?.commit === commit &&
    inventory.suite === suite.name &&
    inventory.suiteDefinition === suite.definition;
  return belongs ? inventory.files : null;
}

const inventoryFile = (repository: Repository, commit: string, { name, definition }: Suite): string =>
  join(inventoriesDir(repository, commit), `${fileKey(name + definition)}.json`);

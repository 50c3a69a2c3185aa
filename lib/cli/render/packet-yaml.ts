import { stringify } from 'yaml';
import type { Packet } from '../../model/packet.ts';
import { printableData } from '../../system/text.ts';

export function packetYaml(packet: Packet): string {
  const entries = Object.entries(packet).map(([key, value]) =>
    // There may be tens of thousands. A line of JSON is YAML too, and takes a twentieth of the time.
    key === 'omissions' && packet.omissions.length > 0
      ? `omissions:\n${packet.omissions.map((row) => `  - ${JSON.stringify(row)}\n`).join('')}`
      : stringify({ [key]: value as unknown }, { aliasDuplicateObjects: false, lineWidth: 0 }),
  );
  return printableData(entries.join('').trimEnd());
}

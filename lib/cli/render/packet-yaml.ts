import { stringify } from 'yaml';
import type { Packet } from '../../model/packet.ts';

export const packetYaml = (packet: Packet): string =>
  stringify(packet, { aliasDuplicateObjects: false, lineWidth: 0 }).trimEnd();

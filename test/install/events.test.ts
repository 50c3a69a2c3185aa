import fs from 'node:fs';
import { expect } from 'chai';
import { EVERYDAY_EVENTS, GATE_EVENTS, RARE_EVENTS } from '../../lib/install/carriers/events.ts';
import { packageFile } from '../../lib/system/package-files.ts';

describe('the events that are carried', () => {
  it('are those with a shim', () => {
    const hasShim = (event) => fs.existsSync(packageFile(`hooks/${event}.sh`));
    expect([...EVERYDAY_EVENTS, ...RARE_EVENTS].filter(hasShim)).to.have.members(GATE_EVENTS);
  });
});

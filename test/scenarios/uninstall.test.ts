import { expect } from 'chai';
import { project } from '../support/project.ts';

describe('uninstall', () => {
  it('restores hooks and config exactly', () => {
    const repo = project().write({ '.git/hooks/pre-push': '#!/bin/sh\necho mine\n' });
    const snapshot = () => repo.sh('cat .git/config; find .git/hooks* -type f -exec cksum {} + | sort').output;
    const before = snapshot();
    expect(repo.gate('install').code).to.equal(0);
    expect(repo.gate('uninstall').code).to.equal(0);
    expect(snapshot()).to.equal(before);
  });
});

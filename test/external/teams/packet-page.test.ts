import { expect } from 'chai';
import { chromium } from 'playwright-core';
import which from 'which';
import { blockedCommit, markupCommit } from '../../support/packets.ts';

describe('the HTML packet in Chromium', () => {
  let browser;
  before(async () => (browser = await chromium.launch({ executablePath: which.sync('chromium') })));
  after(() => browser?.close());

  async function open(repo, options = {}) {
    repo.write({ '.git/packet.html': repo.gate('show', '--format', 'html').stdout });
    const page = await browser.newPage({ viewport: { width: 1040, height: 600 }, ...options });
    const events = [];
    for (const name of ['request', 'dialog', 'console', 'pageerror']) page.on(name, () => events.push(name));
    await page.goto(`file://${repo.path}/.git/packet.html`);
    return { page, events };
  }
  const overflows = (page) => page.evaluate('document.documentElement.scrollWidth > innerWidth');

  it('draws bars to scale and a finding beside its line, in light and dark', async () => {
    const repo = blockedCommit();
    const backgrounds = new Set();
    for (const colorScheme of ['light', 'dark']) {
      const { page, events } = await open(repo, { colorScheme });
      const box = (selector) => page.locator(selector).boundingBox();
      const [passed, deselected] = [
        await box('.suite:nth-child(2) .bar .passed'),
        await box('.bar .deselected'),
      ];
      expect(passed.width / deselected.width).to.be.closeTo(255 / 57, 0.05);
      const [words, diff] = [await box('.finding .words'), await box('.finding .diff')];
      expect(diff.x).to.be.above(words.x + words.width);
      expect(await page.locator('.named').innerText()).to.include('session.remember');
      expect(events).to.eql(['request']);
      backgrounds.add(await page.evaluate('getComputedStyle(document.body).backgroundColor'));
      // TEGATE_SCREENSHOTS names a folder for pictures such as docs/packet.png.
      const folder = process.env.TEGATE_SCREENSHOTS;
      if (folder) await page.screenshot({ path: `${folder}/packet-${colorScheme}.png`, fullPage: true });
      await page.setViewportSize({ width: 375, height: 600 });
      expect(await overflows(page)).to.be.false;
    }
    expect(backgrounds.size).to.equal(2);
  });

  it('shows markup as text, and loads and runs nothing', async () => {
    const { page, events } = await open(markupCommit());
    expect(await page.locator('script, img, a').count()).to.equal(0);
    for (const selector of ['h1', '.failure', 'tbody', '.finding .words', '.diff'])
      expect(await page.locator(selector).first().innerText()).to.include('<script>');
    expect([events, await overflows(page)]).to.eql([['request'], false]);
  });
});

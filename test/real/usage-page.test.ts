import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { output } from './support/programs';
import { tempFile } from '../support/files';
import { tenant } from '../support/objects';
import { acme, orders, usageText } from '../usage/support';

test('the bars of the usage page are as long as the shares of the quota, also on a phone', async () => {
  const child = tenant('lab', { resourceQuotas: { storage: '120Gi' } }, 'tenant-acme');
  const html = await usageText([acme({ storage: '600Gi', cpu: 1 }), child, orders()], '--format', 'html');
  const browser = await chromium.launch({ executablePath: (await output('which', ['chromium'])).trim() });
  try {
    const page = await browser.newPage({ offline: true, viewport: { width: 390, height: 800 } });
    const complaints: string[] = [];
    page.on('console', (message) => complaints.push(message.text()));
    await page.goto(pathToFileURL(tempFile(html, 'usage.html')).href);
    const gauge = (name: string) =>
      page.locator('.tenant', { hasText: 'tenant-acme' }).first().locator('.gauge', { hasText: name });
    const widthOf = async (part: string) => (await gauge('Storage').locator(part).boundingBox())?.width ?? 0;

    expect((await widthOf('.used')) / (await widthOf('svg'))).toBeCloseTo(0.5);
    expect((await widthOf('.reserved')) / (await widthOf('svg'))).toBeCloseTo(0.2);
    expect(await gauge('CPU').getAttribute('class')).toContain('over');
    expect(await page.getByRole('cell', { name: 'Postgres orders' }).isVisible()).toBe(true);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(390);
    expect(complaints).toEqual([]);
  } finally {
    await browser.close();
  }
}, 120_000);

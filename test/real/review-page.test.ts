import { pathToFileURL } from 'node:url';
import { Browser, chromium, Page } from 'playwright-core';
import { output } from './support/programs';
import { synth } from '../review/support';
import { cozy8s, inputFile } from '../support/cli';
import { tempFile } from '../support/files';
import { application, pkg, platformPackage, tenant } from '../support/objects';

const MARKUP = '</script><img src=x onerror="document.title=1"><b>bold</b>';

let browser: Browser;
let page: Page;
let url: string;
const complaints: string[] = [];
const requests: string[] = [];

beforeAll(async () => {
  const before = await synth([
    platformPackage(),
    tenant('acme'),
    application('Postgres', 'orders', {
      databases: { shop: { roles: {} }, audit: { roles: {} } },
      users: { app: { password: 'first-word' } },
    }),
  ]);
  const bundles = { enabledPackages: ['cozystack.nfs-driver'], disabledPackages: ['cozystack.goldpinger'] };
  const after = await synth([
    platformPackage({ bundles, publishing: { host: 'new.example.com' } }),
    pkg('cozystack.cozystack-engine', { components: { dashboard: { enabled: false } } }),
    pkg('cozystack.metallb', { components: { metallb: { values: { [MARKUP]: MARKUP } } } }),
    tenant('acme'),
    application('Postgres', 'orders', {
      replicas: 3,
      databases: { shop: { roles: {} } },
      users: { app: { password: 'second-word' } },
    }),
  ]);
  const { stdout } = await cozy8s('diff', inputFile(...before), inputFile(...after), '--format', 'html');
  url = pathToFileURL(tempFile(stdout, 'review.html')).href;
  browser = await chromium.launch({ executablePath: (await output('which', ['chromium'])).trim() });
  page = await browser.newPage({ offline: true });
  page.on('console', (message) => complaints.push(message.text()));
  page.on('pageerror', (error) => complaints.push(error.message));
  page.on('request', (request) => requests.push(request.url()));
});
beforeEach(() => page.goto(url));
afterAll(() => browser?.close());

const visibleNames = () => page.locator('.change:visible .name').allTextContents();

test('the page asks for nothing and raises no error', () => {
  expect(new Set(requests)).toEqual(new Set([url]));
  expect(complaints).toEqual([]);
});

test('it opens with the verdict and the destructive changes', async () => {
  expect(await page.textContent('#verdict')).toBe('2 destructive changes, not accepted. 2 changes need attention.');
  expect(await page.locator('.risk code').allTextContents()).toEqual([
    '--accept drop:Postgres/tenant-acme/orders:databases.audit',
    '--accept uninstall:HelmRelease/cozy-dashboard/dashboard',
  ]);
});

test('it shows field changes, and no password', async () => {
  const cells = (field: string) => page.locator('tr:visible', { hasText: field }).locator('td').allTextContents();
  expect(await cells('replicas')).toEqual(['replicas', '2', '3']);
  expect(await cells('password')).toEqual(['users.app.password', '(hidden)', '(hidden)']);
  expect(await page.content()).not.toContain('-word');
});

test('the filter narrows the list by text and by action', async () => {
  await page.fill('#search', 'orders replicas');
  expect(await visibleNames()).toEqual(['Postgres tenant-acme/orders']);
  await page.fill('#search', '');
  for (const action of ['changed', 'orphaned', 'added']) await page.uncheck(`#filter [value=${action}]`);
  expect(await visibleNames()).toEqual(['HelmRelease cozy-dashboard/dashboard']);
  expect(await page.textContent('#count')).toMatch(/^1 of \d+ shown$/);
});

test('the graph holds the whole platform, with the affected packages in their own colours', async () => {
  expect(await page.locator('.node').count()).toBeGreaterThan(70);
  const marks = {
    'nfs-driver': 'added',
    goldpinger: 'orphaned',
    metallb: 'changed',
    'cozystack-engine': 'destructive',
    multus: 'installed',
  };
  const fills = new Set<string>();
  for (const [name, mark] of Object.entries(marks)) {
    const selector = `.node.${mark}[data-id="cozystack.${name}"] rect`;
    fills.add(await page.evaluate(`getComputedStyle(document.querySelector('${selector}')).fill`));
  }
  expect(fills.size).toBe(5);
});

test('a click on a package filters by it', async () => {
  await page.click('.node[data-id="cozystack.nfs-driver"]');
  expect(await visibleNames()).toEqual(['Package cozystack.nfs-driver', 'HelmRelease cozy-nfs-driver/nfs-driver']);
});

test("users' text stays text", async () => {
  expect(await page.locator('img, b').count()).toBe(0);
  expect(await page.locator('td', { hasText: '<b>bold</b>' }).count()).toBeGreaterThan(0);
});

test('it fits a phone', async () => {
  await page.setViewportSize({ width: 390, height: 800 });
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(390);
});

/** The entries of "Needs attention" that come from values alone, against what Cozystack's charts render. */
import { catalog, CHECKOUT } from './support/checkout';
import { reviewChange } from '../../src/review/review';
import { renderChange } from '../../src/workflows/render/helm';
import { tempFolder } from '../support/files';
import { application } from '../support/objects';

process.env.COZY8S_CACHE_DIR ??= tempFolder();
jest.setTimeout(600_000);

/** For each kind that has a key: what its chart renders with two values of that key, and the kinds of entry that a review has. */
async function changesOf(key: string, values: [unknown, unknown]) {
  const kinds = Object.values(catalog.kinds).filter(({ prefix, schema }) => prefix && schema.properties?.[key]);
  const [before, after] = values.map((value) => ({
    manifests: kinds.map(({ kind }) => application(kind, 'app', { [key]: value }, 'tenant-shop') as any),
  }));
  const { rendered } = await renderChange(before, after, { source: new Map([['cozystack-packages', CHECKOUT]]) }, {});
  const { attention } = reviewChange(before, after);
  return kinds.map(({ kind }) => ({
    kind,
    texts: [rendered.before, rendered.after].map((releases) =>
      JSON.stringify(releases.filter(({ applicationKind }) => applicationKind === kind)),
    ),
    entries: attention.filter(({ subject }) => subject.startsWith(`${kind} `)).map((each) => each.kind),
  }));
}

test('external is reported as an exposure exactly where a chart adds a load balancer for it', async () => {
  const changes = await changesOf('external', [false, true]);
  const balancers = (text: string) => text.match(/"(?:type|serviceType)":"loadbalancer"/gi)?.length ?? 0;
  const exposed = changes.filter(({ texts: [old, now] }) => balancers(now) > balancers(old));
  expect(exposed.length).toBeGreaterThan(10);
  expect(changes.filter(({ entries }) => entries.includes('exposure')).map(({ kind }) => kind)).toEqual(
    exposed.map(({ kind }) => kind),
  );
});

test('another resourcesPreset is reported as a restart exactly where a chart renders other resources', async () => {
  const changes = await changesOf('resourcesPreset', ['c1.large', 'c1.xlarge']);
  const limits = (text: string) => String(text.match(/"limits":\{[^}]*\}/g));
  const resized = changes.filter(({ texts: [old, now] }) => limits(old) !== limits(now));
  expect(resized.length).toBeGreaterThan(10);
  expect(changes.filter(({ entries }) => entries.includes('restart')).map(({ kind }) => kind)).toEqual(
    resized.map(({ kind }) => kind),
  );
});

/** `check --render` and `diff --render` with Cozystack's own charts. */
import { builtInCatalog } from '../../src/catalog/built-in';
import { formatReview } from '../../src/review/format';
import { reviewChange } from '../../src/review/review';
import { renderChange } from '../../src/workflows/render/helm';
import { cozy8s, inputFile, printed } from '../support/cli';
import { tempFolder } from '../support/files';
import { application, platformPackage, tenant } from '../support/objects';

const CHECKOUT = process.env.COZYSTACK_CHECKOUT ?? '';
if (!CHECKOUT) throw new Error('set COZYSTACK_CHECKOUT to a checkout of Cozystack');
process.env.COZY8S_CACHE_DIR ??= tempFolder();
jest.setTimeout(600_000);

const RENDER = ['--render', '--source', `cozystack-packages=${CHECKOUT}`, '--format', 'json'];
const PLATFORM = platformPackage({
  publishing: { host: 'example.org', apiServerEndpoint: 'https://api.example.org:443' },
});
const TENANTS = [tenant('root', { etcd: true, monitoring: true, ingress: true, seaweedfs: true }), tenant('shop')];

const inShop = (kind: string, values: object = {}, name = 'app') => application(kind, name, values, 'tenant-shop');

const DEFAULT_APPLICATIONS = Object.values(builtInCatalog().kinds)
  .filter(({ kind, prefix }) => prefix && !['Tenant', 'KubernetesNodes'].includes(kind))
  .map(({ kind }) => inShop(kind, kind === 'VMInstance' ? { disks: [{ name: 'app' }] } : {}));

async function check(...objects: object[]) {
  const { findings, isRendered, notes } = JSON.parse(
    (await cozy8s('check', '-f', inputFile(...objects), ...RENDER)).stdout,
  );
  return { isRendered, notes, findings: findings.map(({ code, path, message }: any) => ({ code, path, message })) };
}

test.each([
  ['on the default platform', [PLATFORM, ...TENANTS]],
  ['with no platform in the input', []],
])("the default applications raise nothing but Harbor's wait for its bucket, %s", async (_, platform) => {
  expect(await check(...platform, ...DEFAULT_APPLICATIONS)).toMatchObject({
    isRendered: true,
    findings: [{ code: 'render-blocked', message: expect.stringContaining('harbor-app-registry-bucket') }],
  });
});

test("upstream's policy refuses a host in another tenant's domain", async () => {
  const { findings } = await check(
    PLATFORM,
    ...TENANTS,
    inShop('VPN'),
    application('Monitoring', 'monitoring', { host: 'grafana.example.org' }, 'tenant-blog', {
      annotations: {
        'waive.cozy8s/host-denied': 'The offline rule would stop the run before the policy is evaluated.',
      },
    }),
    tenant('blog', { monitoring: true }),
  );
  expect(findings).toContainEqual({
    code: 'object-refused',
    path: 'spec.values.host',
    message: expect.stringContaining('cozystack-ingress-hostname-policy'),
  });
});

test.each([
  ['Qdrant', { size: '20Gi' }, ['immutable:Qdrant/tenant-shop/app:size']],
  ['Postgres', { size: '1Gi', replicas: 3 }, ['shrink:Postgres/tenant-shop/app:size']],
  ['Postgres', { size: '20Gi' }, []],
  ['VMDisk', { storage: '20Gi' }, []],
])('a team that changes a %s to %j gets %j', async (kind, values, ids) => {
  const { stdout } = await cozy8s('diff', inputFile(inShop(kind)), inputFile(inShop(kind, values)), ...RENDER);
  const [{ risks, rendered }] = JSON.parse(stdout).reviews;
  expect(risks.map(({ id }: any) => id)).toEqual(ids);
  expect(rendered).not.toEqual([]);
});

test('rendering what a change reaches gives the report of a full render', async () => {
  const side = async (isChanged: boolean) => {
    const objects = [
      tenant('blog', isChanged ? { host: 'blog.test' } : {}),
      application('Bucket', 'files', {}, 'tenant-blog'),
      inShop('Redis'),
      inShop('Qdrant', isChanged ? { size: '20Gi' } : {}),
      inShop('Kubernetes', isChanged ? { addons: { certManager: { enabled: true } } } : {}),
      inShop('VMDisk', { optical: isChanged }),
      inShop('VMInstance', { disks: [{ name: 'app' }] }),
    ];
    return { manifests: await printed('synth', '--stdout', '-f', inputFile(PLATFORM, ...TENANTS, ...objects)) };
  };
  const [before, after] = [await side(false), await side(true)];
  const report = async (rendersAll: boolean) => {
    const { rendered } = await renderChange(
      before,
      after,
      { source: new Map([['cozystack-packages', CHECKOUT]]) },
      {},
      rendersAll,
    );
    return { count: rendered.after.length, text: formatReview(reviewChange(before, after, { rendered }), 'text') };
  };
  const [part, all] = [await report(false), await report(true)];
  expect(part.text).toBe(all.text);
  for (const shown of ['VirtualMachine', 'blog.test', 'cert-manager']) expect(part.text).toContain(shown);
  expect(part.count).toBeLessThan(all.count / 4);
});

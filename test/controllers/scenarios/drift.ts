import { output } from '../../real/support/programs';
import { tempFile } from '../../support/files';
import { application } from '../../support/objects';
import { eventually, get, kubectl, MINUTES, reconcile } from '../support/cluster';
import { TestFleet } from '../support/fleet';
import { kubeconfigOf } from '../support/tenant-platform';

const SHOP = 'tenant-shop';
const [PASSWORD, ADDED] = ['correct-horse-battery', 'set-by-hand-on-the-cluster'];
const DUMPED =
  'packages.cozystack.io,packagesources,helmreleases,kustomizations,gitrepositories,ocirepositories,configmaps,secrets';

const configMap = (name: string, annotations = {}) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name, namespace: 'default', annotations },
  data: { name },
});
const RETIRED = application('Redis', 'retired', {}, SHOP);
const IN_OWN_STAGE = configMap('banner', { 'cozy8s/stage': 'banner' });
const PRUNED = configMap('pruned');

const container = {
  name: 'main',
  image: 'web',
  ports: [{ containerPort: 80 }],
  env: [{ name: 'MODE', value: 'fast' }],
};
const WEB = {
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { name: 'web', namespace: 'default' },
  spec: {
    replicas: 1,
    selector: { matchLabels: { app: 'web' } },
    template: { metadata: { labels: { app: 'web' } }, spec: { containers: [container] } },
  },
};

/** Each entry in a line: its verdict, its object, its fields and who set them. */
function listing({ drift: entries }: any): string[] {
  return entries.map(({ verdict, kind, name, fields, setBy }: any) =>
    [
      verdict,
      kind,
      name,
      ...fields.map(({ path }: any) => path),
      ...setBy.map(({ manager }: any) => `by ${manager}`).sort(),
    ].join(' '),
  );
}

/** What `diff --context` says of edits by hand, and then what Flux really does about them. */
export function drift(fleet: TestFleet): void {
  describe('drift', () => {
    let reader: string;
    let review: any;
    const diff = async (...args: string[]) => (await fleet.run(['diff', ...args, fleet.stages], [0, 3])).stdout;
    const reviewOf = async (...args: string[]) => JSON.parse(await diff('--format=json', ...args)).reviews[0];
    const ofCluster = () => reviewOf('--context=local', `--kubeconfig=${reader}`);
    const dump = async (...flags: string[]) =>
      tempFile(await kubectl(['get', '-A', '-o', 'json', `${DUMPED},deployments`, ...flags]));
    const carts = async () => (await get('helmrelease', 'redis-carts', SHOP)).spec.values;
    const edit = (manager: string, ...args: string[]) => kubectl([...args, `--field-manager=${manager}`]);

    beforeAll(async () => {
      // A dry run needs the right to write, so this role also shows that none is sent.
      const rules = [{ apiGroups: ['*'], resources: ['*'], verbs: ['get', 'list'] }];
      const role = {
        apiVersion: 'rbac.authorization.k8s.io/v1',
        kind: 'ClusterRole',
        metadata: { name: 'reader' },
        rules,
      };
      await kubectl(['create', '-f', '-'], JSON.stringify(role));
      await kubectl([
        'create',
        'clusterrolebinding',
        'reader',
        '--clusterrole=reader',
        '--serviceaccount=default:default',
      ]);
      reader = await kubeconfigOf('default', 'default');
      await fleet.declareEncrypted({
        apiVersion: 'v1',
        kind: 'Secret',
        metadata: { name: 'mailer', namespace: 'default' },
        stringData: { token: PASSWORD },
      });
      fleet.declare(RETIRED, IN_OWN_STAGE, PRUNED, WEB, configMap('deleted'));
      await fleet.sync();
      await fleet.applied();
    }, 10 * MINUTES);

    test('a cluster that Flux has just applied has none', async () => {
      expect(await ofCluster()).toMatchObject({ drift: [], risks: [], attention: [] });
    });

    test('an object that left Git is to be deleted only where Flux will prune it', async () => {
      const suspend = (value: true | null) =>
        kubectl([
          'patch',
          '-n',
          'cozy-system',
          'gitrepository/fleet',
          '--type=merge',
          `-p={"spec":{"suspend":${value}}}`,
        ]);
      await suspend(true);
      fleet.remove(RETIRED, IN_OWN_STAGE, PRUNED);
      await fleet.sync();
      const orphans = ['orphaned ConfigMap banner', 'orphaned Redis retired'];
      expect(listing(await ofCluster())).toEqual(['pending ConfigMap pruned', ...orphans]);

      await suspend(null);
      await fleet.applied();
      expect(await get('configmap', 'pruned')).toBeUndefined();
      expect(listing(await ofCluster())).toEqual(orphans);
    });

    test('tells what stays from what Flux reverts, and names who set it', async () => {
      await kubectl([
        'patch',
        '-n',
        SHOP,
        'redis.apps.cozystack.io/carts',
        '--type=merge',
        '-p={"spec":{"external":true,"replicas":3}}',
      ]);
      await kubectl(['create', '-f', '-'], JSON.stringify(application('Redis', 'scratch', {}, SHOP)));
      await kubectl(['label', 'configmap/settings', 'team=shop']);
      await kubectl(['delete', 'configmap/deleted']);
      await edit('k9s', 'patch', 'configmap/settings', '-p={"data":{"color":"green","shape":"round"}}');
      await edit('k9s', 'patch', 'secret/mailer', `-p={"stringData":{"extra":"${ADDED}"}}`);
      await edit('k9s', 'set', 'env', 'deployment/web', 'MODE=slow', 'DEBUG=on');
      review = await ofCluster();
      expect(listing(review)).toEqual([
        'stays ConfigMap settings data.shape by k9s',
        'stays Deployment web spec.template.spec.containers[0].env[1] by k9s',
        'stays Redis carts external by cozystack-api',
        'stays Secret mailer data.extra by k9s',
        'reverted ConfigMap deleted',
        'reverted ConfigMap settings data.color metadata.labels.team by k9s by kubectl-label',
        'reverted Deployment web spec.template.spec.containers[0].env[0].value by k9s',
        'reverted Redis carts metadata.annotations["kustomize.toolkit.fluxcd.io/prune"] replicas by cozystack-api',
        'orphaned ConfigMap banner',
        'orphaned Redis retired',
        'never-in-git Redis scratch by cozystack-api',
      ]);
      expect(review.risks).toEqual([]);
    });

    test.each(['text', 'json', 'markdown', 'html'])('shows no secret as %s', async (format) => {
      const report = await diff('--context=local', `--format=${format}`);
      expect(report).toContain('data.extra');
      for (const secret of [PASSWORD, ADDED].flatMap((each) => [each, btoa(each)]))
        expect(report).not.toContain(secret);
    });

    test('a dump with its owners gets the same verdicts, and claims no other change', async () => {
      const ofDump = await reviewOf(await dump('--show-managed-fields'));
      // A dump may hold only some ConfigMaps, so one that it lacks is named in a warning as not compared.
      expect(listing(ofDump)).toEqual(listing(review).filter((line) => line !== 'reverted ConfigMap deleted'));
      const redis = ofDump.changes.find(({ name }: any) => name === 'carts');
      expect(redis.fields.map(({ path }: any) => path)).toEqual(['spec.values.replicas']);
      expect(ofDump.changes.filter(({ action }: any) => action === 'removed')).toEqual([]);
    });

    test('a dump without them says so', async () => {
      const { drift: entries } = await reviewOf(await dump());
      expect(entries.find(({ fields }: any) => fields[0]?.path === 'external')).toMatchObject({
        verdict: 'unknown',
        notes: [expect.stringContaining('--show-managed-fields')],
      });
    });

    test('Flux reverts exactly what was called reverted', async () => {
      for (const stage of ['extras', SHOP]) await reconcile('kustomization', `cozystack-${stage}`);
      await eventually(async () => expect(await carts()).toMatchObject({ external: true, replicas: 2 }), 2 * MINUTES);
      await eventually(async () => {
        const { data, metadata } = await get('configmap', 'settings');
        expect([data, metadata.labels.team]).toEqual([{ color: 'blue', size: 'small', shape: 'round' }, undefined]);
      }, 2 * MINUTES);
      expect((await get('deployment', 'web')).spec.template.spec.containers[0].env).toEqual([
        ...container.env,
        { name: 'DEBUG', value: 'on' },
      ]);
      expect(listing(await ofCluster())).toEqual(listing(review).filter((line) => !line.startsWith('reverted')));
    });

    test('the commands of the report undo the rest', async () => {
      for (const { undo } of (await ofCluster()).drift) await output('sh', ['-c', undo.command]);
      expect(await carts()).not.toHaveProperty('external');
      expect(listing(await ofCluster())).toEqual([]);
    });
  });
}

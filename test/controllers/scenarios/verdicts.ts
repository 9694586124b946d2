import { application, pkg, tenant } from '../../support/objects';
import { eventually, get, kubectl } from '../support/cluster';
import { TestFleet } from '../support/fleet';

const DESTROY = { 'cozy8s/removal-policy': 'destroy' };
const RETAIN = { 'cozy8s/removal-policy': 'retain' };
const inStage = (name: string) => ({ 'cozy8s/stage': name });

const redis = (name: string, namespace: string, annotations = {}) =>
  application('Redis', name, { replicas: 1 }, namespace, { annotations });
const configMap = (name: string, annotations = {}) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name, namespace: 'default', annotations },
  data: { name },
});

/** An object that leaves the input, what `diff` must say of it, and the objects on the cluster that share its fate. */
interface Departure {
  readonly what: string;
  readonly object: any;
  readonly verdict: 'removed' | 'orphaned';
  readonly live: readonly [kind: string, name: string, namespace?: string][];
}

const redisObjects = (name: string, namespace: string): Departure['live'] => [
  ['helmrelease', `redis-${name}`, namespace],
  ['redisfailover', `redis-${name}`, namespace],
];

const DEPARTURES: readonly Departure[] = [
  {
    what: 'an application, which is retained by default',
    object: redis('kept', 'tenant-shop'),
    verdict: 'orphaned',
    live: redisObjects('kept', 'tenant-shop'),
  },
  {
    what: 'an application with the destroy policy',
    object: redis('doomed', 'tenant-shop', DESTROY),
    verdict: 'removed',
    live: redisObjects('doomed', 'tenant-shop'),
  },
  {
    what: "the last object of a declared tenant's stage, with the destroy policy",
    object: redis('last', 'tenant-solo', DESTROY),
    verdict: 'removed',
    live: redisObjects('last', 'tenant-solo'),
  },
  {
    what: 'a tenant, which is retained by default',
    object: tenant('former'),
    verdict: 'orphaned',
    live: [['namespace', 'tenant-former']],
  },
  { what: 'a ConfigMap', object: configMap('plain'), verdict: 'removed', live: [['configmap', 'plain']] },
  {
    what: 'a ConfigMap with the retain policy',
    object: configMap('retained', RETAIN),
    verdict: 'orphaned',
    live: [['configmap', 'retained']],
  },
  {
    what: "the only object of a user's own stage",
    object: configMap('alone', inStage('own')),
    verdict: 'orphaned',
    live: [['configmap', 'alone']],
  },
  {
    what: 'a Package with the destroy policy',
    object: pkg('cozystack.external-secrets-operator', {}, { annotations: DESTROY }),
    verdict: 'removed',
    live: [['helmrelease', 'external-secrets-operator', 'cozy-external-secrets-operator']],
  },
];

const changeOf = (review: any, { kind, metadata }: any) =>
  review.changes.find((each: any) => each.kind === kind && each.name === metadata.name);
const uidOf = async (...names: Departure['live'][number]) => (await get(...names))?.metadata.uid;

/** Each verdict of `diff`, against what the controllers then do. */
export function verdicts(fleet: TestFleet): void {
  describe('the verdicts of diff', () => {
    const moved = (annotations = {}) => redis('moved', 'tenant-shop', annotations);
    const ingress = (values: object) => application('Ingress', 'ingress', values, 'tenant-shop');
    const ingressReplicas = async () =>
      (await get('deployment', 'shop-ingress-controller', 'tenant-shop')).spec.replicas;
    const uids = new Map<string, string>();
    let review: any;

    beforeAll(async () => {
      fleet.declare(...DEPARTURES.map((each) => each.object), tenant('solo'), moved(), configMap('stays'));
      await fleet.deliver();
      for (const names of [...DEPARTURES.flatMap((each) => each.live), ...redisObjects('moved', 'tenant-shop')]) {
        const uid = await eventually(async () => (await uidOf(...names)) ?? Promise.reject(new Error(`no ${names}`)));
        uids.set(names.join(), uid);
      }
      fleet.remove(...DEPARTURES.map((each) => each.object));
      fleet.declare(moved({ ...inStage('caches'), 'cozy8s/stage-after': 'tenant-shop' }), ingress({ replicas: 4 }));
      review = await fleet.deliver();
    }, 1_800_000);

    test.each(DEPARTURES)('$verdict: $what', async ({ object, verdict, live }) => {
      expect(changeOf(review, object).action).toBe(verdict);
      for (const names of live) {
        const expected = verdict === 'orphaned' ? uids.get(names.join()) : undefined;
        await eventually(async () => expect(await uidOf(...names)).toBe(expected));
        expect((await get(...names))?.metadata.deletionTimestamp).toBeUndefined();
      }
    });

    test('the command that the report gives for an orphan removes it', async () => {
      await kubectl(changeOf(review, redis('kept', 'tenant-shop')).command.split(' ').slice(1));
      await eventually(async () => expect(await get('redisfailover', 'redis-kept', 'tenant-shop')).toBeUndefined());
    });

    test('a retained application that moves between stages stays the same object', async () => {
      expect(changeOf(review, moved())).toMatchObject({ action: 'changed', risks: [] });
      const { labels } = (await get('helmrelease', 'redis-moved', 'tenant-shop')).metadata;
      expect(labels['kustomize.toolkit.fluxcd.io/name']).toBe('cozystack-caches');
      for (const names of redisObjects('moved', 'tenant-shop'))
        expect(await uidOf(...names)).toBe(uids.get(names.join()));
    });

    test('a tuned module gets the values', async () => {
      expect(changeOf(review, ingress({})).risks).toEqual([]);
      expect(await ingressReplicas()).toBe(4);
    });

    test('empty values reset a module to its defaults', async () => {
      fleet.declare(ingress({}));
      const { fields } = changeOf(await fleet.deliver(), ingress({}));
      expect(fields).toEqual([{ path: 'spec.values.replicas', before: 4, after: 2 }]);
      expect(await ingressReplicas()).toBe(2);
    });

    test('a module whose values leave the input is orphaned, and keeps its last values', async () => {
      const ofRoot = application('Ingress', 'ingress', {}, 'tenant-root');
      fleet.remove(ofRoot);
      expect(changeOf(await fleet.deliver(), ofRoot).action).toBe('orphaned');
      expect((await get('deployment', 'root-ingress-controller', 'tenant-root')).spec.replicas).toBe(3);
    });
  });
}

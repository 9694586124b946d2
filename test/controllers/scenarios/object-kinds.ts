import { application } from '../../support/objects';
import { conditionOf, eventually, get, reconcile } from '../support/cluster';
import { PACKAGES, TestFleet } from '../support/fleet';

const NAMESPACE = 'tenant-shop';

/** A user's own object in a stage of its own, so that Flux's failure on it holds up no other. */
function alone(apiVersion: string, kind: string, name: string, body: object) {
  const namespace = kind === 'StorageClass' ? undefined : 'default';
  return { apiVersion, kind, metadata: { name, namespace, annotations: { 'cozy8s/stage': name } }, ...body };
}

const pod = (labels: object, more = {}) => ({
  metadata: { labels },
  spec: { containers: [{ name: 'main', image: 'main' }], ...more },
});
const claim = (storage: string) =>
  alone('v1', 'PersistentVolumeClaim', 'claim', {
    spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage } } },
  });
const storageClass = (pool: string) =>
  alone('storage.k8s.io/v1', 'StorageClass', 'class', { provisioner: 'example.com/disks', parameters: { pool } });
const deployment = (app: string) =>
  alone('apps/v1', 'Deployment', 'web', { spec: { selector: { matchLabels: { app } }, template: pod({ app }) } });
const job = (run: string) =>
  alone('batch/v1', 'Job', 'once', { spec: { template: pod({ run }, { restartPolicy: 'Never' }) } });

/** Changes of a user's own objects that the API server refuses, with the risk and the server's reason. */
const REFUSED_OBJECTS = [
  { what: 'a smaller volume claim', sides: [claim('2Gi'), claim('1Gi')], risk: 'shrink', reason: /less than/ },
  { what: "a StorageClass's parameters", sides: ['a', 'b'].map(storageClass), risk: 'immutable', reason: /parameters/ },
  { what: "a Deployment's selector", sides: ['a', 'b'].map(deployment), risk: 'immutable', reason: /is immutable/ },
  { what: "a Job's pod template", sides: ['a', 'b'].map(job), risk: 'immutable', reason: /is immutable/ },
];

const resized = (kind: string, values: (size: string) => object) =>
  ['10Gi', '20Gi'].map((size) => application(kind, 'grows', values(size), NAMESPACE));
const QDRANT = resized('Qdrant', (size) => ({ size }));
const NATS = resized('NATS', (size) => ({ jetstream: { enabled: true, size } }));
const POSTGRES = resized('Postgres', (size) => ({ size }));
const CHANGES = [...REFUSED_OBJECTS.map((each) => each.sides), QDRANT, NATS, POSTGRES];

/** Verdicts of the table of object kinds. The releases that fail here stay broken, so this scenario comes last. */
export function objectKinds(fleet: TestFleet): void {
  describe('the verdicts of the table of object kinds', () => {
    const reviews: any[] = [];

    /** The kinds of risk that `diff` gives an object, which must be the same with and without `--render`. */
    function risksOf([{ kind, metadata }]: any[]): string[] {
      const subject = `${kind} ${[metadata.namespace, metadata.name].filter(Boolean).join('/')}`;
      const [offline, rendered] = reviews.map(({ risks }) => risks.filter((each: any) => each.subject === subject));
      expect(rendered.map((each: any) => each.id)).toEqual(offline.map((each: any) => each.id));
      return offline.map((each: any) => each.kind);
    }

    beforeAll(async () => {
      fleet.declare(...CHANGES.map(([before]) => before));
      await fleet.deliver();
      fleet.declare(...CHANGES.map(([, after]) => after));
      await fleet.sync();
      await reconcile('gitrepository', 'fleet');
      reviews.push(await fleet.review(), await fleet.review('--render', '--source', `cozystack-packages=${PACKAGES}`));
    }, 1_800_000);

    test.each(REFUSED_OBJECTS)('$risk: Flux cannot apply $what', async ({ sides, risk, reason }) => {
      await eventually(async () => {
        const stage = await get('kustomization', `cozystack-${sides[0].metadata.name}`, 'cozy-system');
        expect(conditionOf(stage, 'Ready')).toMatchObject({ status: 'False', message: expect.stringMatching(reason) });
      });
      expect(risksOf(sides)).toEqual([risk]);
    });

    test.each([
      { kind: 'Qdrant', sides: QDRANT, release: 'qdrant-grows-system', statefulSet: 'qdrant-grows' },
      { kind: 'NATS', sides: NATS, release: 'nats-grows-system', statefulSet: 'nats-grows' },
    ])('immutable: a larger volume makes the release of $kind fail', async ({ sides, release, statefulSet }) => {
      await eventually(async () => {
        const { message } = conditionOf(await get('helmrelease', release, NAMESPACE), 'Released');
        expect(message).toMatch(/updates to statefulset spec .* are forbidden/);
      });
      const [template] = (await get('statefulset', statefulSet, NAMESPACE)).spec.volumeClaimTemplates;
      expect(template.spec.resources.requests.storage).toBe('10Gi');
      expect(risksOf(sides)).toEqual(['immutable']);
    });

    test('a larger volume of a Postgres is no risk, and is applied', async () => {
      const cluster = () => get('clusters.postgresql.cnpg.io', 'postgres-grows', NAMESPACE);
      await eventually(async () => expect((await cluster()).spec.storage.size).toBe('20Gi'));
      expect(risksOf(POSTGRES)).toEqual([]);
    });
  });
}

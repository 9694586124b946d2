import { EnvValue } from 'cdk8s-plus-28';
import { addApi, addClaim, addObject, GUEST, shop } from './support';
import { GuestWorkloads, RemovalPolicy, Review, Stage } from '../../src';
import { builtInCatalog } from '../../src/catalog/built-in';
import { liveSide } from '../../src/model/live';
import { cozy8s } from '../support/cli';
import { readTree, tempFolder } from '../support/files';

type Shop = ReturnType<typeof shop>;
const CLAIM = 'PersistentVolumeClaim/shop/uploads';

/** A shop with an API, and whatever else a side declares. */
function side(declare: (each: Shop) => unknown = () => {}): Shop {
  const each = shop();
  addApi(each.guest, each.db);
  declare(each);
  return each;
}

async function diff(before: Shop, after: Shop) {
  const { exitCode, stdout } = await cozy8s('diff', before.write(), after.write(), '--format=json');
  const { risks, changes } = JSON.parse(stdout).reviews[0];
  return { exitCode, risks: risks.map(({ id }: any) => id), changes };
}

test("deleting a guest's volume is destructive, and the report names the guest", async () => {
  const [before, after] = [side(({ guest }) => addClaim(guest)), side()];
  expect(await diff(before, after)).toMatchObject({
    exitCode: 3,
    risks: [`delete:${CLAIM}:${GUEST}`],
    changes: [{ action: 'removed', name: 'uploads', guestCluster: GUEST, risks: [`delete:${CLAIM}:${GUEST}`] }],
  });
  const { stdout } = await cozy8s('diff', before.app.outdir, after.app.outdir);
  expect(stdout).toContain(`x PersistentVolumeClaim shop/uploads in the guest cluster ${GUEST}\n`);
  expect(Review.between(before.app, after.app).risks.map(({ id }) => id)).toEqual([`delete:${CLAIM}:${GUEST}`]);
});

test('shrinking it is destructive too', async () => {
  const { risks } = await diff(
    side(({ guest }) => addClaim(guest)),
    side(({ guest }) => addClaim(guest, '1Gi')),
  );
  expect(risks).toEqual([expect.stringMatching(`^shrink:${CLAIM}:${GUEST}`)]);
});

test('a volume that moves from the host to a guest, or between guests, is deleted where it was', async () => {
  const onHost = side(({ chart }) => [
    addClaim(chart, '10Gi', { namespace: 'shop' }),
    addObject(chart, 'ConfigMap', 'a'),
  ]);
  const inGuest = side(({ chart, guest }) => [addClaim(guest), addObject(chart, 'ConfigMap', 'a')]);
  const inOther = side(({ chart }) =>
    addClaim(new GuestWorkloads(chart, 'B', { cluster: 'b', tenant: 'tenant-lab', namespace: 'shop' })),
  );
  expect((await diff(onHost, inGuest)).risks).toEqual([`delete:${CLAIM}`]);
  expect((await diff(inGuest, inOther)).risks).toEqual([`delete:${CLAIM}:${GUEST}`]);
});

test("a namespace that is deleted in a guest takes the guest's objects, and none of the host's", async () => {
  const destroy = { annotations: { 'cozy8s/removal-policy': 'destroy' } };
  const before = side(({ guest }) => [
    addObject(guest, 'Namespace', 'tenant-shop', {}, destroy),
    addClaim(guest, '1Gi', { namespace: 'tenant-shop', annotations: { 'cozy8s/removal-policy': 'retain' } }),
  ]);
  expect((await diff(before, side())).risks).toEqual([
    `delete:Namespace/tenant-shop:${GUEST}`,
    `delete:PersistentVolumeClaim/tenant-shop/uploads:${GUEST}`,
  ]);
});

test("the command that deletes a guest's orphan cannot reach the host", async () => {
  const retain = { annotations: { 'cozy8s/removal-policy': 'retain' } };
  const command = 'kubectl --kubeconfig kubernetes-main.kubeconfig delete -n shop persistentvolumeclaim/uploads';
  expect(
    await diff(
      side(({ guest }) => addClaim(guest, '1Gi', retain)),
      side(),
    ),
  ).toMatchObject({
    exitCode: 0,
    changes: [{ action: 'orphaned', guestCluster: GUEST, command }],
  });
});

test('deleting the cluster deletes what is in it, of which a copied Secret is no loss', async () => {
  const before = side(({ guest, cluster }) => [addClaim(guest), cluster.applyRemovalPolicy(RemovalPolicy.DESTROY)]);
  const after = shop();
  after.tenant.node.tryRemoveChild('Cluster');
  const { risks, changes } = await diff(before, after);
  expect(risks).toEqual([
    'delete:Kubernetes/tenant-shop/main',
    `delete:Namespace/shop:${GUEST}`,
    `delete:${CLAIM}:${GUEST}`,
  ]);
  expect(changes.map(({ action }: any) => action)).toEqual(Array(5).fill('removed'));
});

test('a volume that is handed over to another stage of its guest is not at risk', async () => {
  const before = side(({ guest }) => addClaim(guest)).write();
  const after = side(({ guest }) => addClaim(new Stage(guest, 'Data', { name: 'data' })));
  const risksAgainst = async (folder: string) =>
    JSON.parse((await cozy8s('diff', before, folder, '--format=json')).stdout).reviews[0].risks;
  expect(await risksAgainst(after.write())).toMatchObject([{ id: `delete:${CLAIM}:${GUEST}.handover` }]);

  // Written over the earlier output, the old stage keeps a placeholder.
  const replaced = tempFolder(readTree(before));
  await cozy8s('synth', '-f', after.app.outdir, '-o', replaced, '--flux-source', 'fleet', '--flux-path', 'prod');
  expect(await risksAgainst(replaced)).toEqual([]);
});

test("a restart of a guest's pods needs attention", async () => {
  const after = shop();
  addApi(after.guest, after.db).containers[0].env.addVariable('MODE', EnvValue.fromValue('new'));
  const { stdout } = await cozy8s('diff', side().write(), after.write(), '--format=json');
  expect(JSON.parse(stdout).reviews[0].attention).toMatchObject([
    { kind: 'restart', subject: `Deployment shop/api in the guest cluster ${GUEST}` },
  ]);
});

test("a dump of the host says nothing of a guest's objects, even of a kind that it lists", () => {
  const metadata = { name: 'a', namespace: 'shop', annotations: { 'cozy8s/guest-cluster': GUEST } };
  const release = { apiVersion: 'helm.toolkit.fluxcd.io/v2', kind: 'HelmRelease', metadata };
  const dump = [{ ...release, metadata: { name: 'other', namespace: 'default' } }];
  expect(liveSide(dump, { declared: [release], catalog: builtInCatalog() }).uncompared).toEqual([release]);
});

import { readdirSync } from 'node:fs';
import { App, Chart } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import { addApi, addClaim, addObject, GUEST, objectsOfStage, shop } from './support';
import { apps, Checks, GitRepository, GuestWorkloads, Stage, Tenant } from '../../src';
import { cozy8s, objectsIn } from '../support/cli';
import { addPlatform, codesIn, stagedChart } from '../support/constructs';
import { readTree, tempFolder } from '../support/files';
import { find, namesOf } from '../support/objects';

const STAGE = 'guest-shop--main';
const COPY_STAGE = `${STAGE}--postgres-orders-credentials`;
const envOf = (outdir: string) =>
  find(objectsOfStage(outdir, STAGE), 'Deployment', 'api').spec.template.spec.containers[0].env;
const copiesIn = (outdir: string) =>
  objectsOfStage(outdir, COPY_STAGE).map(({ metadata }) => [
    metadata.namespace,
    metadata.annotations['cozy8s/copied-entries'],
  ]);

let warn: jest.SpyInstance;
beforeEach(() => (warn = jest.spyOn(console, 'warn').mockImplementation(() => {})));
afterEach(() => warn.mockRestore());

describe('with Flux on the host', () => {
  test("the objects are a stage whose Kustomization is in the tenant's stage, and uses the guest's kubeconfig", () => {
    const { guest, db, write } = shop();
    addApi(guest, db);
    const outdir = write();
    expect(guest.stageName).toBe(STAGE);
    expect(
      objectsOfStage(outdir, STAGE).map(({ kind, metadata }) => [kind, metadata.namespace, metadata.name]),
    ).toEqual([
      ['Deployment', 'shop', 'api'],
      ['Namespace', undefined, 'shop'],
    ]);
    expect(namesOf(objectsOfStage(outdir, 'flux'), 'Kustomization')).toEqual(['cozystack-tenant-shop']);
    expect(
      find(objectsOfStage(outdir, 'tenant-shop'), 'Kustomization', `cozystack-${STAGE}`, 'tenant-shop').spec,
    ).toMatchObject({
      path: `./prod/${STAGE}`,
      sourceRef: { name: 'fleet', namespace: 'cozy-system' },
      dependsOn: [{ name: 'cozystack-tenant-shop', namespace: 'cozy-system' }],
      kubeConfig: { secretRef: { name: 'kubernetes-main-admin-kubeconfig', key: 'super-admin.conf' } },
    });
    expect(warn).not.toHaveBeenCalled();
  });

  test('a Secret is in Git only by its name and its keys, and only its own stage is substituted', () => {
    const { guest, db, write } = shop({ users: ['app', 'admin'] });
    addApi(guest, db);
    const outdir = write();
    const annotations = { 'cozy8s/copied-entries': 'app', 'cozy8s/guest-cluster': GUEST };
    expect(objectsOfStage(outdir, COPY_STAGE)).toEqual([
      {
        apiVersion: 'v1',
        kind: 'Secret',
        metadata: { name: 'postgres-orders-credentials', namespace: 'shop', annotations },
      },
    ]);
    const substituted = objectsOfStage(outdir, 'tenant-shop').filter(({ spec }) => spec.postBuild);
    expect(substituted.map(({ spec }) => [spec.path, spec.postBuild])).toEqual([
      [`./prod/${COPY_STAGE}`, { substituteFrom: [{ kind: 'Secret', name: 'postgres-orders-credentials' }] }],
    ]);
  });

  test("a Stage inside is the guest's too, and a Stage around it stays the host's", () => {
    const { tenant, cluster, write } = shop();
    const around = new Stage(tenant, 'Around', { name: 'around' });
    const guest = new GuestWorkloads(around, 'More', { cluster, kubeconfigKey: 'admin.svc' });
    addObject(around, 'ConfigMap', 'host');
    addObject(guest, 'ConfigMap', 'first');
    addObject(new Stage(guest, 'Later', { name: 'later', after: [guest.stageName] }), 'ConfigMap', 'second');
    addObject(new Stage(guest, 'Last', { name: 'last', after: ['later', 'around'] }), 'ConfigMap', 'third');
    const outdir = write();
    expect(
      find(objectsOfStage(outdir, 'tenant-shop'), 'Kustomization', `cozystack-${STAGE}--last`).spec.dependsOn,
    ).toEqual([
      { name: 'cozystack-around', namespace: 'cozy-system' },
      { name: `cozystack-${STAGE}--later` },
      { name: 'cozystack-tenant-shop', namespace: 'cozy-system' },
    ]);
    expect(
      ['around', STAGE, `${STAGE}--later`].map((stage) => namesOf(objectsOfStage(outdir, stage), 'ConfigMap')),
    ).toEqual([['host'], ['first'], ['second']]);
    expect(
      find(objectsOfStage(outdir, 'tenant-shop'), 'Kustomization', `cozystack-${STAGE}--later`).spec,
    ).toMatchObject({
      dependsOn: [{ name: `cozystack-${STAGE}` }, { name: 'cozystack-tenant-shop', namespace: 'cozy-system' }],
      kubeConfig: { secretRef: { key: 'admin.svc' } },
    });
  });

  test("a tenant's stage that waits for its applications does not wait for the guest, which waits for it", () => {
    const { chart, guest, db, write } = shop();
    addApi(guest, db);
    new Stage(chart, 'Ready', { name: 'tenant-shop', wait: true }).add(db);
    const [{ spec }] = objectsOfStage(write(), 'flux');
    expect([spec.wait, spec.healthChecks.map(({ name }: any) => name)]).toEqual([
      false,
      ['kubernetes-main', 'postgres-orders'],
    ]);
  });

  test('a cluster that is declared elsewhere still gets the stage of its tenant', () => {
    const { chart, write } = shop();
    addObject(new GuestWorkloads(chart, 'Lab', { cluster: 'gpu', tenant: 'tenant-lab' }), 'ConfigMap', 'a');
    const outdir = write();
    expect(namesOf(objectsOfStage(outdir, 'flux'), 'Kustomization')).toContain('cozystack-tenant-lab');
    expect(namesOf(objectsOfStage(outdir, 'tenant-lab'), 'Kustomization')).toEqual(['cozystack-guest-lab--gpu']);
  });

  test('synthesizing again, or from the output, gives the same files', async () => {
    const { guest, db, write } = shop();
    addApi(guest, db);
    const first = readTree(write());
    const again = tempFolder();
    const delivery = ['--flux-source', 'fleet', '--flux-path', 'prod', '--namespace', 'tenant-shop'];
    expect(await cozy8s('synth', '-f', write(), '-o', again, ...delivery)).toMatchObject({ exitCode: 0 });
    expect(readTree(again)).toEqual(first);
  });
});

describe('without Flux', () => {
  test("the folder's kustomization lists the host's stages alone, and a script copies the Secrets", () => {
    const { guest, db, write } = shop({ isTeam: true });
    addApi(guest, db);
    const outdir = write();
    expect(readdirSync(outdir)).toEqual(expect.arrayContaining([STAGE, `${STAGE}.secrets.sh`]));
    expect(objectsIn(readTree(outdir)['kustomization.yaml'])[0].resources).toEqual(['tenant-shop']);
  });

  test("a stream, and a bootstrap, leave the guest's objects out and say so", async () => {
    const { app, guest, db, write } = shop({ isTeam: true });
    addApi(guest, db);
    expect(objectsIn(app.synthYaml()).map(({ kind }) => kind)).toEqual(['Kubernetes', 'Postgres']);
    expect(warn).toHaveBeenCalledWith(expect.stringContaining('guest-left-out'));
    for (const command of [
      ['synth', '--stdout'],
      ['bootstrap', '--dry-run'],
    ]) {
      const { stdout, stderr } = await cozy8s(...command, '-f', write());
      expect(stdout).toContain('postgres-orders');
      expect(stdout).not.toMatch(/Deployment|guest/);
      expect(stderr).toContain('guest-left-out');
    }
  });

  test('a plain App is refused, because it would write one folder for both clusters', () => {
    expect(() => new GuestWorkloads(new Chart(new App(), 'a'), 'W', { cluster: 'main' })).toThrow('Use a StagedApp');
  });
});

describe("an application's host", () => {
  test("has the host's domain in the guest, and none on the host", () => {
    const { tenant, guest, db, write } = shop();
    addApi(guest, db);
    addApi(tenant, db).metadata.add('namespace', 'tenant-shop');
    const url = `postgres://${db.host}:5432/a or ${db.host}.cozy.local, at ${db.host}. Not x${db.host} or web.shop.svc`;
    addObject(guest, 'ConfigMap', 'a', { data: { url } });
    const outdir = write();
    const full = 'postgres-orders-rw.tenant-shop.svc.cozy.local';
    expect(envOf(outdir)[0].value).toBe(full);
    expect(find(objectsOfStage(outdir, STAGE), 'ConfigMap', 'a').data.url).toBe(
      `postgres://${full}:5432/a or ${full}, at ${full}. Not x${db.host} or web.shop.svc`,
    );
    expect(
      JSON.stringify(Object.entries(readTree(outdir)).filter(([file]) => !file.startsWith('guest'))),
    ).not.toContain(full);
  });

  function onPlatform(clusterDomain: string, hostClusterDomain?: string) {
    const { app, chart } = stagedChart({ outdir: tempFolder() });
    const { rootTenant } = addPlatform(chart, {
      networking: { clusterDomain },
      rootTenant: { etcd: true, ingress: true },
    });
    const tenant = new Tenant(rootTenant, 'Shop', { name: 'shop' });
    const cluster = new apps.Kubernetes(tenant, 'Cluster', { name: 'main' });
    const db = new apps.Postgres(tenant, 'Db', { name: 'orders', users: { app: {} } });
    addApi(new GuestWorkloads(cluster, 'Workloads', { cluster, hostClusterDomain }), db);
    return app;
  }

  test("takes the platform's domain", () => {
    const app = onPlatform('acme.internal');
    app.synth();
    expect(envOf(app.outdir)[0].value).toBe('postgres-orders-rw.tenant-shop.svc.acme.internal');
  });

  test("is an error where the domain is the guest's own, or not the platform's", () => {
    expect(codesIn(onPlatform('cluster.local'))).toContain('unresolvable-host');
    expect(codesIn(onPlatform('acme.internal', 'cozy.local'))).toContain('unresolvable-host');
    expect(codesIn(onPlatform('acme.internal'))).not.toContain('unresolvable-host');
  });
});

describe('copies', () => {
  test('go to each namespace that uses the Secret, with the keys that all charts read there', () => {
    const { tenant, cluster, guest, db, write } = shop({ users: ['app', 'report', 'admin'] });
    addApi(guest, db);
    addApi(new GuestWorkloads(tenant, 'Reports', { cluster, namespace: 'reports' }), db, 'report');
    const volumes = [{ name: 'db', secret: { secretName: db.credentials.name, items: [{ key: 'admin', path: 'p' }] } }];
    const containers = [{ name: 'main', image: 'psql' }];
    addObject(new GuestWorkloads(tenant, 'Tools', { cluster, namespace: 'shop' }), 'Pod', 'psql', {
      spec: { containers, volumes },
    });
    const outdir = write();
    expect(copiesIn(outdir)).toEqual([
      ['reports', 'report'],
      ['shop', 'admin,app'],
    ]);
    expect(namesOf(objectsOfStage(outdir, STAGE), 'Namespace')).toEqual(['reports', 'shop']);
  });

  test('are not made of a Secret, or a namespace, that the program declares in the guest', () => {
    const { guest, db, write } = shop();
    addApi(guest, db);
    addObject(guest, 'Secret', db.credentials.name);
    new kplus.Namespace(guest, 'Shop', { metadata: { name: 'shop', labels: { mine: 'yes' } } });
    const outdir = write();
    expect(copiesIn(outdir)).toEqual([]);
    expect(find(objectsOfStage(outdir, STAGE), 'Namespace', 'shop').metadata).toEqual(
      expect.not.objectContaining({ namespace: 'shop' }),
    );
  });

  test('of a whole Secret need its keys named, unless the script makes them', () => {
    const withEnvFrom = (isTeam: boolean) => {
      const each = shop({ isTeam });
      new kplus.Pod(each.guest, 'Pod', {
        containers: [{ image: 'a', envFrom: [kplus.Env.fromSecret(each.db.credentials)] }],
      });
      return each;
    };
    expect(copiesIn(withEnvFrom(true).write())).toEqual([['shop', '*']]);
    const { app, guest, db, write } = withEnvFrom(false);
    expect(codesIn(app)).toEqual(['secret-not-copied']);
    guest.copySecret(db.credentials.name, ['app']);
    expect(copiesIn(write())).toEqual([['shop', 'app']]);
  });

  test('that Flux cannot make stop an app in the API form too, once Flux delivers it', () => {
    const { app, guest, db, write } = shop({ isTeam: true, users: ['read-only'] });
    addApi(guest, db, 'read-only');
    expect(write).not.toThrow();
    app.deliverFrom({ source: GitRepository.fromName('fleet'), path: 'prod' });
    expect(write).toThrow('secret-not-copied');
  });

  test("are refused where any user's name is no variable of Flux, and a waiver leaves them to the script", () => {
    const { app, guest, db, write } = shop({ users: ['app', 'read-only'] });
    addApi(guest, db);
    expect(write).toThrow(/secret-not-copied.*has the key read-only/);
    Checks.waive(app, 'secret-not-copied', 'The script copies it.');
    expect(objectsOfStage(write(), 'tenant-shop').filter(({ spec }) => spec.postBuild)).toEqual([]);
  });

  test("are refused of another tenant's Secret, even where the guest's tenant has one of that name", () => {
    const { chart, guest, db, write } = shop();
    const other = new apps.Postgres(chart, 'Other', { name: 'orders', tenant: 'tenant-shop-dev', users: { app: {} } });
    addApi(guest, other);
    expect(write).toThrow(/wrong-reference.*postgres-orders-credentials of tenant-shop-dev/);
    void db.credentials;
    expect(write).toThrow('wrong-reference');
  });
});

test('the host and two guests may each have an object of one name', () => {
  const { app, chart, tenant, guest } = shop();
  const second = new GuestWorkloads(tenant, 'Second', { cluster: new apps.Kubernetes(tenant, 'B', { name: 'b' }) });
  for (const scope of [chart, guest, second]) addClaim(scope, '1Gi', { namespace: 'default' });
  expect(codesIn(app)).toEqual([]);
  addClaim(new Chart(guest, 'Again'), '1Gi', { namespace: 'default' });
  expect(codesIn(app)).toEqual(['duplicate-object', 'duplicate-object']);
});

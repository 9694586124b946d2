import { Chart, Lazy, Testing } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import { valuesOf } from './outputs';
import { teamTenant } from './samples';
import { ApplicationDefinition, ApplicationForm, apps, BackupPlan, Checks, Tenant } from '../../src';
import { addPlatform, codesIn, stagedChart, synthesized } from '../support/constructs';
import { find } from '../support/objects';

const name = 'demo';

describe('outputs', () => {
  test("a team's chart wires a database to its Deployment, and holds nothing else", () => {
    const warn = jest.spyOn(console, 'warn').mockImplementation(() => {});
    const chart = new Chart(Testing.app(), 'api', { namespace: 'tenant-shop' });
    const db = new apps.Postgres(Tenant.fromNamespace(chart, 'Shop', 'tenant-shop'), 'Db', {
      name,
      users: { app: {} },
    });
    const envVariables = { DB_HOST: kplus.EnvValue.fromValue(db.host), DB_PASSWORD: db.passwordOf('app') };
    new kplus.Deployment(chart, 'Api', { containers: [{ image: 'api', envVariables }] });
    const [database, deployment, ...others] = Testing.synth(chart);
    expect(others).toEqual([]);
    expect(database).toMatchObject({ kind: 'Postgres', metadata: { name, namespace: 'tenant-shop' } });
    expect(deployment.spec.template.spec.containers[0].env).toEqual([
      { name: 'DB_HOST', value: 'postgres-demo-rw.tenant-shop.svc' },
      { name: 'DB_PASSWORD', valueFrom: { secretKeyRef: { name: 'postgres-demo-credentials', key: 'app' } } },
    ]);
    expect(warn.mock.calls).toEqual([
      [expect.stringContaining('beyond-tenant-role')],
      [expect.stringContaining('kubectl diff')],
    ]);
    warn.mockRestore();
  });

  test('hosts follow the values, lazy ones too', () => {
    const tenant = teamTenant();
    const replicas = Lazy.any({ produce: () => 1 });
    expect(new apps.MariaDB(tenant, 'A', { name, replicas }).host).toBe('mariadb-demo.tenant-shop.svc');
    expect(new apps.Postgres(tenant, 'B', { name, replicas }).readOnlyHost).toBe('postgres-demo-r.tenant-shop.svc');
    expect(new apps.Redis(tenant, 'C', { name, replicas }).readOnlyHost).toBe('rfrm-redis-demo.tenant-shop.svc');
    expect(new apps.MongoDB(tenant, 'D', { name, values: { sharding: true } }).host).toMatch(/^mongodb-demo-mongos\./);
    expect(new apps.Harbor(tenant, 'E', { name, host: 'r.example.org' }).publicHost).toBe('r.example.org');
  });

  test('an output that the chart will not give is refused', () => {
    const tenant = teamTenant();
    const db = new apps.Postgres(tenant, 'A', { name, users: { orders: {} } });
    expect(() => db.passwordOf('order')).toThrow(/no-such-output.*has no user order\n.*Did you mean orders\?/);
    expect(() => db.passwordOf('constructor')).toThrow('has no user constructor');
    expect(() => new apps.Nats(tenant, 'B', { name }).credentials).toThrow('has no users');
    expect(() => new apps.Redis(tenant, 'C', { name, authEnabled: false }).password).toThrow('authEnabled is off');
    expect(() => new apps.VirtualPrivateCloud(tenant, 'D', { name }).subnet('front')).toThrow('has no subnet front');
    expect(() => new apps.Harbor(tenant, 'E', { name, tenant: 'tenant-lab' }).publicHost).toThrow('is not known');
  });

  test('values cannot change an output that was read', () => {
    const db = new apps.MariaDB(teamTenant(), 'Db', { name, replicas: 2 });
    expect(db.host).toContain('-primary');
    db.addValues({ replicas: 3 });
    expect(() => db.addValues({ replicas: 1 })).toThrow(/stale-output.*the replicas/);
  });

  test('nor can a lazy value, even where the output is read again', () => {
    let replicas = 1;
    const db = new apps.MariaDB(teamTenant(), 'Db', { name, replicas: Lazy.any({ produce: () => replicas }) });
    expect(db.host).toBe('mariadb-demo.tenant-shop.svc');
    expect(codesIn(db)).toEqual([]);
    replicas = 3;
    expect(db.host).toContain('-primary');
    expect(codesIn(db)).toEqual(['stale-output']);
  });
});

describe('references', () => {
  test('a machine takes its disks and subnets, and a pool its cluster', () => {
    const tenant = teamTenant();
    const disk = new apps.VMDisk(tenant, 'Disk', { name: 'base' });
    const copy = new apps.VMDisk(tenant, 'Copy', { name: 'root', source: { disk } });
    const vpc = new apps.VirtualPrivateCloud(tenant, 'Vpc', { name, subnets: [{ name: 'front' }] });
    const disks = [copy, { name: 'installer', bus: 'sata' }];
    const machine = new apps.VMInstance(tenant, 'Vm', { name, disks, networks: [vpc.subnet('front')] });
    const cluster = new apps.Kubernetes(tenant, 'Cluster', { name });
    const pool = new apps.KubernetesNodes(tenant, 'Pool', { name: 'demo-gpu', cluster });
    expect([disk, copy, machine, pool].map(valuesOf)).toEqual([
      {},
      { source: { disk: { name: 'base' } } },
      { disks: [{ name: 'root' }, { name: 'installer', bus: 'sata' }], networks: [{ name: 'subnet-1717c23e' }] },
      { cluster: 'demo' },
    ]);
    expect(apps.Subnet.fromNames('tenant-shop', name, 'front').subnetId).toBe('subnet-1717c23e');
    expect(codesIn(tenant)).toEqual([]);
  });

  test("another tenant's object is refused, since the chart would look for its name at home", () => {
    const home = teamTenant();
    const away = { name, tenant: 'tenant-lab' };
    const disk = new apps.VMDisk(home, 'Disk', away);
    const cluster = new apps.Kubernetes(home, 'Cluster', away);
    const networks = [apps.Subnet.fromNames('tenant-lab', name, 'front')];
    const refusal = /wrong-reference.*in tenant-lab/;
    expect(() => new apps.VMInstance(home, 'A', { name, disks: [disk] })).toThrow(refusal);
    expect(() => new apps.VMInstance(home, 'B', { name, networks })).toThrow(refusal);
    expect(() => new apps.VMDisk(home, 'C', { name, source: { disk } })).toThrow(refusal);
    expect(() => new apps.KubernetesNodes(home, 'D', { name, cluster })).toThrow(refusal);
  });

  test('peering keeps a lazy list of peers lazy', () => {
    const tenant = teamTenant();
    const later: object[] = [];
    const hub = new apps.VirtualPrivateCloud(tenant, 'Hub', { name: 'hub', peers: Lazy.any({ produce: () => later }) });
    new apps.VirtualPrivateCloud(tenant, 'East', { name: 'east', peers: [hub] });
    later.push({ tenantNamespace: 'tenant-lab', vpcName: 'far' });
    expect(valuesOf(hub).peers).toEqual([...later, { tenantNamespace: 'tenant-shop', vpcName: 'east' }]);
  });

  test("a plan's lazy schedule merges with its values", () => {
    const plan = new BackupPlan(teamTenant(), 'Nightly', {
      name,
      applicationRef: { kind: 'Postgres', name },
      schedule: Lazy.any({ produce: () => ({ cron: '@daily' }) }),
      values: { schedule: { type: 'cron' } },
    });
    expect(plan.apiObject.toJson().spec.schedule).toEqual({ cron: '@daily', type: 'cron' });
  });

  test("a definition's schema is written with its lazy parts", () => {
    const openAPISchema = { type: 'object', properties: { size: Lazy.any({ produce: () => ({ type: 'string' }) }) } };
    const definition = new ApplicationDefinition(stagedChart().chart, 'Kind', {
      name: 'wiki',
      application: { kind: 'Wiki', plural: 'wikis', openAPISchema },
      release: { prefix: 'wiki-', chartRef: ApplicationDefinition.chartOfHelmChart('wiki', 'acme') },
    });
    const written = JSON.parse(definition.apiObject.toJson().spec.application.openAPISchema);
    expect(written.properties).toEqual({ size: { type: 'string' } });
  });

  test('peers list each other, once', () => {
    const tenant = teamTenant();
    const hub = new apps.VirtualPrivateCloud(tenant, 'Hub', { name: 'hub', tenant: 'tenant-lab' });
    const east = new apps.VirtualPrivateCloud(tenant, 'East', { name: 'east', peers: [hub] });
    const west = new apps.VirtualPrivateCloud(tenant, 'West', { name: 'west' });
    hub.peerWith(west);
    east.peerWith(hub);
    const peer = (vpcName: string, tenantNamespace = 'tenant-shop') => ({ tenantNamespace, vpcName });
    expect([hub, east, west].map((vpc) => valuesOf(vpc).peers)).toEqual([
      [peer('east'), peer('west')],
      [peer('hub', 'tenant-lab')],
      [peer('hub', 'tenant-lab')],
    ]);
    expect(codesIn(tenant)).toEqual([]);
  });
});

describe('tenant modules', () => {
  test('tuning emits the values alone, and later calls add to them', () => {
    const { chart } = stagedChart();
    const on = { etcd: true, ingress: true, monitoring: true, seaweedfs: true };
    const root = addPlatform(chart, { rootTenant: on }).rootTenant;
    root.tuneIngress({ replicas: 3 });
    root.tuneIngress({ resources: { cpu: 2 } });
    root.tuneEtcd({ size: '8Gi' });
    root.tuneMonitoring({ grafana: { db: { size: '5Gi' } } });
    root.tuneSeaweedfs({ volume: { replicas: 4 } });
    const objects = synthesized(chart);
    expect(Object.keys(on).map((module) => find(objects, 'HelmRelease', module, 'tenant-root').spec)).toEqual([
      { values: { size: '8Gi' } },
      { values: { replicas: 3, resources: { cpu: 2 } } },
      { values: { grafana: { db: { size: '5Gi' } } } },
      { values: { volume: { replicas: 4 } } },
    ]);
  });

  test('a module that its tenant leaves off cannot be tuned', () => {
    const { chart } = stagedChart();
    new Tenant(chart, 'Shop', { name: 'shop' }).tuneEtcd({ replicas: 5 });
    expect(codesIn(chart)).toEqual(['module-off']);
  });

  test("a tenant that is declared elsewhere has its module tuned in the tenant's form", () => {
    const module = teamTenant(ApplicationForm.API_OBJECT).tuneIngress({ replicas: 3 });
    expect(module.apiObject.toJson()).toMatchObject({
      kind: 'Ingress',
      metadata: { name: 'ingress' },
      spec: { replicas: 3 },
    });
  });
});

describe('backup plans', () => {
  const schedule = { cron: '0 3 * * *' };

  test("a plan lives beside its application, and names it without the release's prefix", () => {
    const { chart } = stagedChart();
    const applicationRef = new apps.Postgres(teamTenant(undefined, chart), 'Db', { name });
    new BackupPlan(chart, 'Nightly', { name: 'nightly', applicationRef, schedule });
    expect(Checks.run(chart)).toEqual([]);
    const plan = find(synthesized(chart), 'Plan', 'nightly', 'tenant-shop');
    expect(plan.metadata.annotations).toMatchObject({ 'kustomize.toolkit.fluxcd.io/prune': 'disabled' });
    expect(plan.spec).toEqual({
      applicationRef: { apiGroup: 'apps.cozystack.io', kind: 'Postgres', name },
      backupClassName: 'cozy-default',
      schedule,
    });
  });

  test('an application that is declared elsewhere is named, and sought in the tenant around the plan', () => {
    const plan = new BackupPlan(teamTenant(), 'Nightly', { name, applicationRef: { kind: 'MariaDB', name }, schedule });
    expect([plan.namespace, codesIn(plan)]).toEqual(['tenant-shop', []]);
  });

  test('a plan cannot be in another tenant than its application', () => {
    const applicationRef = new apps.Postgres(teamTenant(), 'Db', { name });
    const props = { name, applicationRef, schedule, tenant: 'tenant-lab' };
    expect(() => new BackupPlan(applicationRef, 'Nightly', props)).toThrow('wrong-reference');
  });
});

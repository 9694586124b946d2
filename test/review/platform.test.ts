import { DESTROY, diff, diffOutputs, object, release, synth } from './support';
import { overlay } from '../../src/core/merge';
import { settled } from '../support/live-cluster';
import { tempFile } from '../support/files';
import { application, CLUSTER_CA, packageSource, pkg, platformPackage, tenant } from '../support/objects';

const component = (name: string, install: object = {}, path = `system/${name}`) => ({
  name,
  path,
  install: { namespace: 'acme', ...install },
});
const source = (...components: object[]) => packageSource('acme.s', { components });
const both = source(component('api'), component('store'));
const spread = (maxSkew: number, comment = '') => ({
  scheduling: { globalAppTopologySpreadConstraints: `${comment}topologySpreadConstraints:\n- maxSkew: ${maxSkew}\n` },
});
const UNINSTALL = ['uninstall:HelmRelease/acme/store'];

describe('a Package', () => {
  test.each([
    ['drops the component', source(component('api'))],
    ['renames the release', source(component('api'), component('store', { releaseName: 'db' }))],
    ['moves the release', source(component('api'), component('store', { namespace: 'other' }))],
    ['gives it another chart', source(component('api'), component('store', {}, 'system/other'))],
  ])('loses a release when its source %s, even as an orphan', async (_, changed) => {
    expect((await diffOutputs([both, pkg('acme.s')], [changed, pkg('acme.s')])).ids).toEqual(UNINSTALL);
    const orphaned = await diffOutputs([both, pkg('acme.s')], [changed]);
    expect(orphaned.ids).toEqual(UNINSTALL);
    expect(orphaned.listing).toEqual(expect.arrayContaining(['orphaned Package acme.s', 'orphaned HelmRelease api']));
  });

  test('that is orphaned still gains what its source adds', async () => {
    expect((await diffOutputs([source(component('api')), pkg('acme.s')], [both])).listing).toContain(
      'added HelmRelease store',
    );
  });

  test('loses a release that its new variant lacks', async () => {
    const variants = [...both.spec.variants, { name: 'small', components: [component('api')] }];
    const twofold = { ...both, spec: { ...both.spec, variants } };
    const { ids, risks } = await diffOutputs([twofold, pkg('acme.s')], [twofold, pkg('acme.s', { variant: 'small' })]);
    expect(ids).toEqual(UNINSTALL);
    expect(risks[0].message).toContain('small');
  });

  test('that is not retained takes its releases with it', async () => {
    const { ids } = await diffOutputs([both, pkg('acme.s', {}, DESTROY)], [both]);
    expect(ids).toEqual(['uninstall:HelmRelease/acme/api', ...UNINSTALL]);
  });

  test('that is retained leaves orphans, which go by deleting it', async () => {
    const { exitCode, change } = await diffOutputs([both, pkg('acme.s')], [both]);
    expect(exitCode).toBe(0);
    expect(change('HelmRelease', 'store')).toMatchObject({
      action: 'orphaned',
      command: 'kubectl delete package.cozystack.io/acme.s',
    });
  });

  test('leaves no command to delete a namespace that others use', async () => {
    const neighbour = object('v1', 'ConfigMap', 'c', {}, { namespace: 'acme' });
    const commandWith = async (...others: object[]) =>
      (await diff([both, pkg('acme.s'), ...others], [both, ...others])).change('Namespace', 'acme').command;
    expect(await commandWith()).toBe('kubectl delete namespace/acme');
    expect(await commandWith(neighbour)).toBeUndefined();
  });

  test.each([{}, DESTROY])('that is renamed puts its releases at risk (%j)', async (metadata) => {
    const renamed = { ...both, metadata: { name: 'acme.t' } };
    const { ids } = await diffOutputs([both, pkg('acme.s', {}, metadata)], [renamed, pkg('acme.t')]);
    expect(ids).toEqual(['uninstall:HelmRelease/acme/api', ...UNINSTALL]);
  });

  test('is stranded when its source is deleted', async () => {
    expect((await diff([both, pkg('acme.s')], [pkg('acme.s')])).ids).toContain('uninstall:Package/acme.s');
  });

  test.each([
    [[pkg('acme.s', { variant: 'small' })], 'uninstall:Package/acme.s:variant'],
    [[pkg('acme.s', { components: { store: { enabled: false } } })], 'uninstall:Package/acme.s:store'],
    [[], 'uninstall:Package/acme.s'],
  ])('whose source is not here is never taken for safe: %j', async (after, id) => {
    expect((await diff([pkg('acme.s')], after)).ids).toEqual([id]);
  });

  test('is the same with its defaults written out', async () => {
    const explicit = pkg('acme.s', { variant: 'default', components: { api: { enabled: true } } });
    expect((await diff([both, pkg('acme.s')], [both, explicit])).changes).toEqual([]);
  });
});

describe.each(['expanded', 'managed'])('a platform in %s mode', (mode) => {
  const change = (before: object, after: object, ...others: object[]) =>
    diffOutputs([platformPackage(before), ...others], [platformPackage(after), ...others], '--mode', mode);

  test('shows the release that a new package brings', async () => {
    const { listing, ids } = await change({}, { bundles: { enabledPackages: ['cozystack.nfs-driver'] } });
    expect(listing).toEqual(
      expect.arrayContaining(['added Package cozystack.nfs-driver', 'added HelmRelease nfs-driver']),
    );
    expect(ids).toEqual([]);
  });

  test('orphans the packages of a bundle that is switched off', async () => {
    const { change: of, ids } = await change({}, { bundles: { naas: { enabled: false } } });
    expect(of('Package', 'cozystack.vpn-application')).toMatchObject({
      action: 'orphaned',
      command: expect.stringContaining('kubectl delete'),
    });
    expect(of('HelmRelease', 'vpn-rd').action).toBe('orphaned');
    expect(ids).toEqual([]);
  });

  test('names the cluster values that change, and the releases that read them', async () => {
    const { change: of } = await change(
      {},
      { publishing: { host: 'new.example.com' } },
      tenant('acme'),
      application('Redis', 'cache'),
    );
    const { fields, readers } = of('Secret', 'cozystack-values');
    expect(fields).toEqual([{ path: '_cluster.root-host', before: 'cloud.example.com', after: 'new.example.com' }]);
    expect(readers).toEqual(expect.arrayContaining(['cozy-dashboard/dashboard', 'tenant-acme/redis-cache']));
    expect(readers).not.toContain('cozy-system/cozystack-platform');
  });

  test.each([
    [{ networking: { serviceCIDR: '10.97.0.0/16' } }, 'address-range:platform:serviceCIDR'],
    [{ networking: { podCIDR: '10.42.0.0/16', podGateway: '10.42.0.1' } }, 'address-range:platform:podCIDR'],
    [spread(1), 'replace:platform:globalAppTopologySpreadConstraints'],
    [{ resources: { ephemeralStorageAllocationRatio: 20 } }, 'replace:platform:ephemeralStorageAllocationRatio'],
    [{ migrations: { targetVersion: 50 } }, 'migration-target:platform'],
    [{ publishing: { loadBalancerClass: 'other' } }, 'immutable:platform:loadBalancerClass'],
  ])('is stopped at %j', async (values, id) => {
    expect((await change({}, values)).ids).toEqual([id]);
  });

  test('may comment on its spread constraints, or change them where there can be no guest cluster', async () => {
    expect((await change(spread(1), spread(1, '# One for each zone.\n'))).ids).toEqual([]);
    const bundles = { iaas: { enabled: false } };
    expect((await change({ bundles, ...spread(1) }, { bundles, ...spread(2) })).ids).toEqual([]);
  });

  test('may change the allocation ratios that no machine template holds', async () => {
    expect((await change({}, { resources: { cpuAllocationRatio: 4, memoryAllocationRatio: 2 } })).ids).toEqual([]);
  });

  test('may change the class of a load balancer that does not exist', async () => {
    expect((await change({}, { publishing: { loadBalancerClass: 'other' } }, tenant('root'))).ids).toEqual([]);
  });

  test('is the same with a default written out', async () => {
    expect((await change({}, { networking: { podCIDR: '10.244.0.0/16' } })).changes).toEqual([]);
  });

  test('loses the release of a component that is disabled', async () => {
    const off = pkg('cozystack.cozystack-engine', { components: { dashboard: { enabled: false } } });
    const { ids } = await diffOutputs([platformPackage()], [platformPackage(), off], '--mode', mode);
    expect(ids).toEqual(['uninstall:HelmRelease/cozy-dashboard/dashboard']);
  });

  test('is compared with its own input in its own mode', async () => {
    expect((await diff(await synth([platformPackage()], '--mode', mode), [platformPackage()])).changes).toEqual([]);
  });

  test('equals a dump of the cluster that it made, until something drifts', async () => {
    const withSize = (size: string) =>
      synth([platformPackage(), tenant('acme'), application('Redis', 'cache', { size })], '--mode', mode);
    const output = await withSize('5Gi');
    const dump = settled(output).map((each) => overlay(each, { metadata: { resourceVersion: '1' } }));
    expect((await diff(dump, output)).changes).toEqual([]);
    expect((await diff(dump, await withSize('2Gi'))).ids).toEqual(['shrink:Redis/tenant-acme/cache:size']);
  });

  test('is wholly orphaned when it leaves the manifests', async () => {
    const { change: of, risks } = await diffOutputs([platformPackage()], [], '--mode', mode);
    expect(of('HelmRelease', 'cilium').action).toBe('orphaned');
    expect(risks.map((risk) => risk.subject)).toEqual(['Deployment cozy-system/cozystack-operator']);
  });

  describe('across versions', () => {
    const at = (version: string, ...others: object[]) =>
      synth([platformPackage(), ...others], '--mode', mode, '--cozystack', version);

    test('shows the packages, the images and the migrations', async () => {
      const { upgrade, ids } = await diff(await at('v1.5.4'), await at('v1.6.2'));
      expect(upgrade).toMatchObject({ from: 'v1.5.4', to: 'v1.6.2', migrations: { first: 46, last: 53, run: true } });
      expect(upgrade?.packages.added).toContain('cozystack.securitygroup-controller');
      expect(upgrade?.images.map((image) => image.name.split('/').pop())).toEqual([
        'cozystack-operator',
        'cozystack-packages',
        'platform-migrations',
      ]);
      expect(ids).toEqual([]);
    });

    test('believes a side over a flag, and says so', async () => {
      const output = await at('v1.5.4');
      expect(await diff(output, output, '--cozystack', 'v1.6.2')).toMatchObject({
        changes: [],
        stderr: expect.stringContaining('no-effect'),
      });
      const planned = await diff(output, [platformPackage()], '--cozystack', 'v1.6.2', '--mode', mode);
      expect(planned).toMatchObject({ upgrade: { from: 'v1.5.4', to: 'v1.6.2' }, stderr: '' });
    });

    test('is destructive as a downgrade', async () => {
      expect((await diff(await at('v1.6.2'), await at('v1.5.4'))).ids).toEqual(
        expect.arrayContaining(['downgrade:platform', 'migration-target:platform']),
      );
    });
  });
});

describe.each([
  ['expanded', 'managed'],
  ['managed', 'expanded'],
])('a change from %s to %s mode', (from, to) => {
  const ca = ['--cluster-ca', tempFile(CLUSTER_CA)];
  const inMode = (mode: string, flags: string[], values = {}) =>
    synth([platformPackage(values)], '--mode', mode, ...(mode === 'expanded' ? flags : []));

  test('is destructive, and hides nothing else', async () => {
    const after = await inMode(to, ca, { networking: { joinCIDR: '100.65.0.0/16' } });
    const { ids } = await diff(await inMode(from, ca), after);
    expect(ids).toEqual(['address-range:platform:joinCIDR', 'mode:platform']);
  });

  test('upgrades no release where the expanded side has the CA, and prints no command', async () => {
    const { changes } = await diff(await inMode(from, ca), await inMode(to, ca));
    expect(changes.filter((each) => each.readers ?? each.command)).toEqual([]);
  });

  test('announces the CA and its readers where the expanded side lacks it', async () => {
    const { ids, change: of } = await diff(await inMode(from, []), await inMode(to, []));
    expect(ids).toEqual(['mode:platform', 'mode:platform:kube-root-ca']);
    const { fields, readers } = of('Secret', 'cozystack-values');
    const side = to === 'expanded' ? 'before' : 'after';
    expect(fields).toContainEqual({ path: '_cluster.kube-root-ca', [side]: "(the cluster's CA)" });
    expect(readers).toContain('cozy-cilium/cilium');
  });
});

test('no command deletes the platform Package, its release, its CRD or its namespace', async () => {
  const { change: of } = await diffOutputs([platformPackage()], [], '--mode', 'managed');
  const holders = [
    of('Package', 'cozystack.cozystack-platform'),
    of('HelmRelease', 'cozystack-platform'),
    of('CustomResourceDefinition', 'packages.cozystack.io'),
    of('Namespace', 'cozy-system'),
  ];
  expect(holders.map(({ action, command }) => [action, command])).toEqual(holders.map(() => ['orphaned', undefined]));
});

describe('in managed mode', () => {
  test("the tuning of a chart's Package stays when it leaves, and no command deletes that Package", async () => {
    const tuning = pkg('cozystack.metallb', { components: { metallb: { values: { a: 1 } } } });
    const { changes } = await diffOutputs([platformPackage(), tuning], [platformPackage()], '--mode', 'managed');
    expect(changes).toMatchObject([
      { kind: 'Package', action: 'orphaned', notes: [expect.stringContaining('last values')] },
    ]);
    expect(changes[0].command).toBeUndefined();
  });

  test('deleting the platform Package takes the sources and the cluster values, and orphans the Packages', async () => {
    const { ids, change } = await diff([platformPackage()], []);
    expect(ids).toEqual(
      expect.arrayContaining([
        'delete:Secret/cozy-system/cozystack-values',
        'uninstall:PackageSource/cozystack.linstor',
      ]),
    );
    expect(change('Package', 'cozystack.linstor').action).toBe('orphaned');
  });
});

describe('an upgrade of unchanged input', () => {
  const nodeGroups = { work: { instanceType: 'u1.medium', diskSize: '20Gi', minReplicas: 0, maxReplicas: 5 } };
  const input = [application('Kubernetes', 'dev', { version: 'v1.30', nodeGroups })];

  test.each([[[]], [['--synth']]])(
    'shows what the new release refuses, and the node group that it drops (%j)',
    async (flags) => {
      const { ids } = await diff(input, input, '--base-cozystack', 'v1.5.4', ...flags);
      expect(ids).toEqual(
        expect.arrayContaining([
          'delete:Kubernetes/tenant-acme/dev:nodeGroups.md0',
          'replace:Kubernetes/tenant-acme/dev:talos',
          'refused:Kubernetes/tenant-acme/dev:invalid-value.version',
        ]),
      );
    },
  );

  test('does not pass off an old mistake as a refusal', async () => {
    const wrong = [application('Redis', 'cache', { replicaz: 1 })];
    await expect(diff([application('Redis', 'cache')], wrong, '--base-cozystack', 'v1.5.4', '--synth')).rejects.toThrow(
      /exit 1.*unknown-key/,
    );
  });
});

describe('other objects', () => {
  const claim = (storage: string, more: object = {}) =>
    object('v1', 'PersistentVolumeClaim', 'data', { spec: { resources: { requests: { storage } }, ...more } });
  const pool = (...addresses: string[]) => object('metallb.io/v1beta1', 'IPAddressPool', 'p', { spec: { addresses } });
  const kustomization = (spec: object) => object('kustomize.toolkit.fluxcd.io/v1', 'Kustomization', 'k', { spec });
  const inStage = (stage: string) => release('r', {}, { annotations: { 'cozy8s/stage': stage } });
  const repository = object('source.toolkit.fluxcd.io/v1', 'HelmRepository', 'charts');

  test.each<[string, object[], object[], string?]>([
    ['a release is removed', [release('r')], [], 'uninstall'],
    ['a release gets a release name', [release('r')], [release('r', { releaseName: 'other' })], 'uninstall'],
    ['a release gets a target namespace', [release('r')], [release('r', { targetNamespace: 'other' })], 'uninstall'],
    ['a release gets its own name as its release name', [release('r')], [release('r', { releaseName: 'r' })]],
    ['a release changes its stage', [inStage('a')], [inStage('b')], 'uninstall'],
    [
      "a chart's volume shrinks",
      [release('r', { values: { persistence: { size: '8Gi' } } })],
      [release('r', { values: { persistence: { size: '1Gi' } } })],
      'shrink',
    ],
    [
      "a chart's buffer shrinks",
      [release('r', { values: { buffer: { size: '8Mi' } } })],
      [release('r', { values: { buffer: { size: '1Mi' } } })],
    ],
    ['a source goes that a release reads', [repository, release('r')], [release('r')], 'delete'],
    ['a source goes that nothing reads', [repository], []],
    ['a claim is removed', [claim('1Gi')], [], 'delete'],
    ['a claim shrinks', [claim('2Gi')], [claim('1Gi')], 'shrink'],
    ['a claim grows', [claim('1Gi')], [claim('2Gi')]],
    ['a claim changes its class', [claim('1Gi')], [claim('1Gi', { storageClassName: 'b' })], 'immutable'],
    ['an unknown kind is removed', [object('db.example.com/v1', 'Cluster', 'c')], [], 'delete'],
    [
      'a Deployment and a ConfigMap are removed',
      [object('apps/v1', 'Deployment', 'd'), object('v1', 'ConfigMap', 'c')],
      [],
    ],
    ['a Kustomization that prunes is removed', [kustomization({ prune: true })], [], 'delete'],
    ['a Kustomization that orphans is removed', [kustomization({ prune: true, deletionPolicy: 'Orphan' })], []],
    ['an address pool narrows', [pool('192.0.2.0/24')], [pool('192.0.2.0-192.0.2.99')], 'address-range'],
    ['an address pool widens', [pool('192.0.2.0-192.0.2.99')], [pool('192.0.2.0/24')]],
  ])('%s', async (...[, before, after, kind]) => {
    const { risks, changes } = await diff(before, after);
    expect(risks.map((risk) => risk.kind)).toEqual(kind ? [kind] : []);
    expect(changes).not.toEqual([]);
  });

  test('go with their namespace, retained or not', async () => {
    const retained = release('r', {}, { annotations: { 'kustomize.toolkit.fluxcd.io/prune': 'disabled' } });
    expect((await diff([object('v1', 'Namespace', 'shop'), retained], [retained])).ids).toEqual([
      'delete:Namespace/shop',
      'uninstall:HelmRelease/shop/r',
    ]);
  });

  test('lose their data when a nested persistent volume is switched off', async () => {
    const side = (enabled: boolean) => [release('r', { values: { server: { persistentVolume: { enabled } } } })];
    expect((await diff(side(true), side(false))).ids).toEqual([
      'drop:HelmRelease/shop/r:server.persistentVolume.enabled',
    ]);
  });

  test('are the same with another spelling of a duration or of Secret data', async () => {
    const secret = (body: object) => object('v1', 'Secret', 's', body);
    const before = [release('r'), secret({ stringData: { a: 'b' } })];
    expect(
      (await diff(before, [release('r', { interval: '300s' }), secret({ type: 'Opaque', data: { a: 'Yg==' } })]))
        .changes,
    ).toEqual([]);
  });

  test('show the items of a list that change, and the lines of a text', async () => {
    const side = (image: string, args: string[], text: string) => [
      object('apps/v1', 'Deployment', 'd', {
        spec: { containers: [{ name: 'web', image, args }], text: `a\n${text}\nc\n` },
      }),
    ];
    expect((await diff(side('x:1', ['-a', '-b'], 'old'), side('x:2', ['-b', '-c'], 'new'))).changes[0].fields).toEqual([
      { path: 'spec.containers[name=web].args[]', before: '-a' },
      { path: 'spec.containers[name=web].args[]', after: '-c' },
      { path: 'spec.containers[name=web].image', before: 'x:1', after: 'x:2' },
      { path: 'spec.text', lines: ['- old', '+ new'] },
    ]);
  });
});

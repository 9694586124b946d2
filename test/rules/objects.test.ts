import { ApiObject, Chart } from 'cdk8s';
import { Checks, StagedApp } from '../../src';
import { builtInCatalog } from '../../src/catalog/built-in';
import { cozy8s, findingsIn, inputFile } from '../support/cli';
import { tempFile } from '../support/files';
import { application, pkg, platformPackage, tenant } from '../support/objects';
import { addressPool, keycloakGroup, objectOf, storageClass, storagePool } from '../support/platform-objects';
import { expectFinding, RuleCase } from '../support/rule-cases';

const platform = platformPackage();
const withOidc = platformPackage({ authentication: { oidc: { enabled: true } } });
// With OIDC, expanded mode asks for the cluster's CA.
const flagsFor = (objects: object[]) => (objects.includes(withOidc) ? ['--mode', 'managed'] : []);
const withImages = platformPackage({ bundles: { enabledPackages: ['cozystack.vm-default-images'] } });
const disk = (name: string) => application('VMDisk', 'os', { source: { image: { name } } }, 'tenant-root');
const postgres = (name: string) => application('Postgres', 'orders', { storageClass: name }, 'tenant-root');
const advertisement = (spec: object, kind = 'L2Advertisement') =>
  objectOf('metallb.io/v1beta1', kind, 'public', 'cozy-metallb', { spec });
const issuer = (kind: string, name: string, namespace?: string, version = 'v1') =>
  objectOf(`cert-manager.io/${version}`, kind, name, namespace, { spec: { ca: { secretName: name } } });
const certificate = (issuerRef: object) =>
  objectOf('cert-manager.io/v1', 'Certificate', 'web', 'default', { spec: { secretName: 'web', issuerRef } });
const user = (...groups: string[]) =>
  objectOf('v1.edp.epam.com/v1', 'KeycloakRealmUser', 'ops', 'cozy-keycloak', {
    spec: { username: 'ops', realmRef: keycloakGroup('').spec.realmRef, groups },
  });
const annotated = (object: any, annotations: object) => ({ ...object, metadata: { ...object.metadata, annotations } });
const service = objectOf('v1', 'Service', 'web', 'default', { spec: { type: 'LoadBalancer', ports: [{ port: 80 }] } });
const claim = (storageClassName: string) =>
  objectOf('v1', 'PersistentVolumeClaim', 'data', 'default', { spec: { storageClassName } });
const ownRelease = (chart: string, values = {}) =>
  objectOf('helm.toolkit.fluxcd.io/v2', 'HelmRelease', 'own', 'default', {
    spec: { interval: '5m', chart: { spec: { chart, sourceRef: { kind: 'HelmRepository', name: 'own' } } }, values },
  });
const inPool = (name: string) => storageClass('local', { parameters: { 'linstor.csi.linbit.com/storagePool': name } });
const misspeltPool = addressPool('public', { addresses: ['192.0.2.0/25'], autoAsign: false });

// prettier-ignore
const KINDS: RuleCase[] = [
  ['a misspelt field', [platform, misspeltPool], 'unknown-key', 'has no key spec.autoAsign Did you mean autoAssign?'],
  ['a misspelt field, without a platform', [misspeltPool], 'unknown-key', 'autoAssign'],
  ['a missing field', [addressPool('public', {})], 'missing-value', 'needs spec.addresses'],
  ['a value of another type', [addressPool('public', { addresses: '192.0.2.0/25' })], 'invalid-value', 'It must be a list'],
  ['a null, which server-side apply refuses', [addressPool('public', { addresses: ['192.0.2.0/25'], serviceAllocation: null })], 'invalid-value', 'It must be a map'],
  ['a broken rule of the CRD', [advertisement({ aggregationLength: 24, serviceSelectors: [{}] }, 'BGPAdvertisement')], 'object-refused', 'breaks a rule of its CRD'],
  ['a version that is not served', [issuer('ClusterIssuer', 'corp', undefined, 'v1alpha2')], 'unknown-kind', 'Use cert-manager.io/v1.'],
  ['the same, of a kind without a schema', [objectOf('velero.io/v2', 'Schedule', 'all', 'default')], 'unknown-kind', 'Use velero.io/v1.'],
  ['a misspelt kind', [{ ...addressPool('public'), kind: 'IpAddressPool' }], 'unknown-kind', 'Did you mean IPAddressPool?'],
  ['a misspelt group', [{ ...addressPool('public'), apiVersion: 'metalb.io/v1beta1' }], 'object-doubtful', 'Did you mean metallb.io?'],
  ['a version of a kind that a program registers', [objectOf('kubevirt.io/v2', 'VirtualMachine', 'one', 'default')], 'object-doubtful', 'Use kubevirt.io/v1.'],
  ['a kind whose package is not installed', [platform, keycloakGroup('auditors')], 'kind-not-installed', 'needs the package cozystack.keycloak-operator'],
  ['the same, in managed mode', [platform, keycloakGroup('auditors')], 'kind-not-installed', 'cozystack.keycloak-operator', ['--mode', 'managed']],
  ['a kind whose component is off', [platform, pkg('cozystack.metallb', { components: { metallb: { enabled: false } } }), addressPool('public')], 'kind-not-installed', 'the component metallb'],
  ['a kind whose component the variant lacks', [platform, objectOf('kilo.squat.ai/v1alpha1', 'Peer', 'laptop')], 'kind-not-installed', 'the component kilo'],
  ['a misspelt field of a CRD that may be another', [ownRelease('metallb'), misspeltPool], 'object-doubtful', 'A release of your own'],
  ["an address pool outside MetalLB's namespace", [platform, { ...addressPool('public'), metadata: { name: 'public', namespace: 'metallb-system' } }], 'object-doubtful', 'Set metadata.namespace to cozy-metallb.'],
  ['an object without its namespace', [platform, issuer('Issuer', 'corp')], 'object-doubtful', 'has no namespace'],
  ['a misspelt field of a StorageClass', [storageClass('local', { allowVolumeExpanson: true })], 'unknown-key', 'allowVolumeExpansion'],
  ['a number among its parameters', [storageClass('local', { parameters: { autoPlace: 3 } })], 'invalid-value', 'put it in quotes'],
  ['a version that Kubernetes has dropped', [objectOf('batch/v1beta1', 'CronJob', 'nightly', 'default', { spec: { schedule: '0 0 * * *', jobTemplate: { spec: { template: { spec: { containers: [{ name: 'a', image: 'a' }] } } } } } })], 'unknown-kind', 'Use batch/v1.'],
  ['a group that Kubernetes has dropped', [objectOf('extensions/v1beta1', 'Ingress', 'web', 'default')], 'unknown-kind', 'Use networking.k8s.io/v1.'],
  ['a misspelt kind of Kubernetes', [{ ...storageClass('local'), kind: 'Storageclass' }], 'unknown-kind', 'Did you mean StorageClass?'],
  ['an address that is no range', [addressPool('public', { addresses: ['192.0.2.1'] })], 'object-refused', '192.0.2.1/32'],
];

// prettier-ignore
const REFERENCES: [about: string, objects: object[], words: string][] = [
  ["an application's storage class", [storageClass('replicated'), postgres('replicatd')], 'storageClass is replicatd, and no such StorageClass is declared Did you mean replicated?'],
  ['a class that is like none, beside a platform', [platform, storageClass('replicated'), postgres('gold')], 'Known: replicated.'],
  ["a claim's class", [storageClass('local'), claim('locl')], 'Did you mean local?'],
  ["a class's storage pool", [storagePool('data'), inPool('dta')], 'Did you mean data?'],
  ["an advertisement's pool", [addressPool('public'), advertisement({ ipAddressPools: ['pubic'] })], 'Did you mean public?'],
  ["a Service's pool", [addressPool('public'), annotated(service, { 'metallb.io/address-pool': 'publik' })], 'Did you mean public?'],
  ['an issuer that Cozystack ships', [certificate({ kind: 'ClusterIssuer', name: 'letsencrypt-prd' })], 'Did you mean letsencrypt-prod?'],
  ['an Issuer', [issuer('Issuer', 'corp', 'default'), certificate({ name: 'crop' })], 'Did you mean corp?'],
  ['a ClusterIssuer without its kind', [issuer('ClusterIssuer', 'corp'), certificate({ name: 'corp' })], 'Use the kind ClusterIssuer'],
  ["the platform's issuer", [platformPackage({ publishing: { certificates: { issuerName: 'crop' } } }), issuer('ClusterIssuer', 'corp')], 'Did you mean corp?'],
  ['a misspelt image', [disk('ubuntu-2404')], 'Did you mean ubuntu-24.04?'],
  ['an image that the package lacks', [withImages, disk('windows')], 'is no image of cozystack.vm-default-images'],
  ["a tenant's group", [withOidc, tenant('shop'), user('tenant-shop-admn')], 'Did you mean tenant-shop-admin?'],
  ["a misspelt tenant's group", [withOidc, tenant('shop'), user('tenant-shpo-admin')], 'Did you mean tenant-shop-admin?'],
  ['a declared group', [keycloakGroup('auditors'), user('/auditor')], 'Did you mean auditors?'],
];

// prettier-ignore
const VALID: [about: string, objects: object[]][] = [
  ['storage, addresses, issuers and users', [
    withOidc, tenant('shop'), storagePool('data'), inPool('data'), postgres('local'), claim(''),
    addressPool('public'), advertisement({ ipAddressPools: ['public'] }), annotated(service, { 'metallb.io/address-pool': 'public' }),
    issuer('ClusterIssuer', 'corp'), certificate({ kind: 'ClusterIssuer', name: 'corp' }),
    keycloakGroup('auditors'), user('auditors', 'tenant-shop-super-admin', 'tenant-root-view', 'cozystack-cluster-admin'),
  ]],
  ['a class where none is declared', [platform, postgres('gold')]],
  ['a class that is like none, without a platform', [storageClass('replicated'), postgres('replicated-nvme')]],
  ['a class that a release of your own names', [platform, storageClass('local'), ownRelease('nfs', { className: 'shared' }), postgres('shared')]],
  ['the class of an object store', [platform, storageClass('local'), objectOf('acme.example/v1', 'Dump', 'all', 'default', { spec: { s3: { storageClass: 'GLACIER' } } })]],
  ['the group of a tenant that is declared elsewhere', [withOidc, tenant('shop'), user('tenant-shop-staging-admin', 'tenant-foo-admin')]],
  ['an external issuer', [platform, certificate({ group: 'awspca.cert-manager.io', kind: 'ClusterIssuer', name: 'pca' })]],
  ['an image that Cozystack ships', [withImages, disk('debian-13')]],
  ["an image in the package's values", [withImages, pkg('cozystack.vm-default-images', { components: { 'vm-default-images': { values: { images: [{ name: 'windows' }] } } } }), disk('windows')]],
  ['a value that Flux fills in', [addressPool('public', { addresses: ['${RANGE}'], autoAssign: '${AUTO}' })]],
  ['a kind that a release of your own installs', [platform, ownRelease('keycloak-operator'), keycloakGroup('auditors')]],
  ['a kind of a newer Kubernetes', [objectOf('admissionregistration.k8s.io/v1', 'MutatingAdmissionPolicy', 'one')]],
  ["a kind whose CRD is declared", [
    platform, { ...keycloakGroup('auditors'), apiVersion: 'v1.edp.epam.com/v2' },
    objectOf('apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'keycloakrealmgroups.v1.edp.epam.com', undefined, { spec: { group: 'v1.edp.epam.com' } }),
  ]],
];

test.each(KINDS.map((each) => [each[0], each] as const))('finds %s', (_, each) => expectFinding(...each));

test.each(REFERENCES)('doubts %s', (about, objects, words) =>
  expectFinding(about, objects, 'doubtful-reference', words, flagsFor(objects)),
);

test.each(VALID)('accepts %s', async (_, objects) =>
  expect(await findingsIn(objects, ...flagsFor(objects))).toEqual([]),
);

test('a plain ApiObject is checked too', () => {
  const app = new StagedApp();
  new ApiObject(new Chart(app, 'prod'), 'Pool', misspeltPool);
  expect(Checks.run(app)).toMatchObject([{ code: 'unknown-key' }]);
});

test('a catalog without CRDs of its own gives warnings alone', async () => {
  const catalog = tempFile(JSON.stringify({ ...builtInCatalog(), version: 'v9.0.0' }), 'catalog.json');
  expect(await findingsIn([misspeltPool], '--cozystack', catalog)).toMatchObject([
    { code: 'object-doubtful', next: expect.stringContaining('those of Cozystack v1.6.2') },
  ]);
});

describe('diff', () => {
  const renamed = { ...user(), spec: { ...user().spec, username: 'admin' } };
  const onNodes = (role: string) => storagePool('data', '/dev/sdb', { nodeSelector: { role } });

  test.each([
    ['parameters', inPool('data'), inPool('fast'), 3],
    ['reclaimPolicy', storageClass('local'), storageClass('local', { reclaimPolicy: 'Retain' }), 3],
    ['allowVolumeExpansion', storageClass('local'), storageClass('local', { allowVolumeExpansion: true }), 0],
    ['hostDevices', storagePool('data'), storagePool('data', '/dev/sda'), 3],
    ['nodeSelector', onNodes('storage'), onNodes('worker'), 3],
    ['username', user(), renamed, 3],
    ['groups', user(), user('cozystack-cluster-admin'), 0],
  ])('judges a change of %s', async (field, before, after, exitCode) => {
    const result = await cozy8s('diff', inputFile(before), inputFile(after));
    expect(result).toMatchObject({ exitCode, stdout: expect.stringContaining(field) });
  });
});

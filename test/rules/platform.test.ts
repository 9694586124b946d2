import { toYaml } from '../../src/core/yaml-writer';
import { cozy8s, findingsIn, inputFile } from '../support/cli';
import { tempFile } from '../support/files';
import { pkg, platformPackage as platform, tenant } from '../support/objects';
import { expectFinding, RuleCase } from '../support/rule-cases';

const installer = (cozystackOperator: object, cozystack?: object) => [
  '--installer-values',
  tempFile(toYaml({ cozystackOperator, cozystack })),
];
const generic = (apiServerEndpoint: string) => platform({ publishing: { apiServerEndpoint } }, 'isp-full-generic');
const certificates = (settings: object, rest: object = {}) =>
  platform({ publishing: { certificates: settings }, ...rest });
const mirrors = (registries: object) => platform({ registries });
const MANAGED = ['--mode', 'managed'];
const OIDC = platform({ authentication: { oidc: { enabled: true } } });
const GPU = 'cozystack.gpu-operator';

const CASES: RuleCase[] = [
  ['a misspelt key', [platform({ networking: { podCidr: 'x' } })], 'unknown-key', 'Did you mean podCIDR?'],
  ['a key at the wrong depth', [platform({ host: 'a.example' })], 'unknown-key', 'Did you mean publishing.host?'],
  [
    'a removed key',
    [certificates({ issuerType: 'http01' })],
    'unknown-key',
    'replaced by publishing.certificates.solver',
  ],
  [
    'a key of a later release',
    [platform({ monitoring: { rootEnabled: false } })],
    'unknown-key',
    'v1.5.4',
    ['--cozystack', 'v1.5.4'],
  ],
  ['a flag in quotes', [platform({ gateway: { enabled: 'false' } })], 'invalid-value', 'true or false'],
  ['an emptied block', [platform({ networking: null })], 'invalid-value', 'networking is empty'],
  ['a fraction in quotes', [platform({ resources: { cpuAllocationRatio: '2.5' } })], 'invalid-value', 'without quotes'],
  [
    'a null that fails the chart',
    [platform({ authentication: { oidc: { keycloakExtraRedirectUri: null } } })],
    'invalid-value',
    'is empty',
  ],
  ['a ratio of zero', [platform({ resources: { cpuAllocationRatio: 0 } })], 'invalid-value', 'above zero'],
  [
    'a system variant that has no packages',
    [platform({ bundles: { system: { variant: 'distro-full' } } })],
    'invalid-value',
    'distro-full',
  ],
  ['a misspelt variant', [platform({}, 'isp-ful')], 'unknown-variant', 'Did you mean isp-full?'],
  [
    'a package by its short name',
    [platform({ bundles: { enabledPackages: ['hami'] } })],
    'unknown-package',
    'Did you mean cozystack.hami?',
  ],
  [
    'a package that no bundle offers',
    [platform({ bundles: { enabledPackages: ['cozystack.local-ccm'] } })],
    'package-not-optional',
    'addPackage',
  ],
  [
    'an option of a bundle that is off',
    [platform({ bundles: { enabledPackages: [GPU] } }, 'isp-hosted')],
    'no-effect',
    'needs the iaas bundle',
  ],
  [
    'a disabled package',
    [platform({ bundles: { disabledPackages: ['cozystack.goldpinger'] } })],
    'packages-stay-installed',
    'goldpinger',
  ],
  ['a bundle switched off', [platform({ bundles: { naas: { enabled: false } } })], 'packages-stay-installed', 'naas'],
  [
    'hosted with its system switched off',
    [platform({ bundles: { system: { enabled: false } } }, 'isp-hosted')],
    'missing-dependency',
    'cozystack.networking',
  ],
  [
    'ranges that overlap',
    [platform({ networking: { joinCIDR: '10.244.8.0/24' } })],
    'address-conflict',
    '10.244.8.0/24',
  ],
  ['a range with no length', [platform({ networking: { serviceCIDR: '10.96.0.0' } })], 'invalid-address', '10.96.0.0'],
  [
    'ranges on a hosted cluster',
    [platform({ networking: { podCIDR: '10.42.0.0/16' } }, 'isp-hosted')],
    'no-effect',
    'podCIDR',
  ],
  ['a URL as the host', [platform({ publishing: { host: 'https://a.example' } })], 'invalid-address', 'no scheme'],
  [
    'a host past 63 characters',
    [platform({ publishing: { host: `${'a'.repeat(60)}.org` } })],
    'host-too-long',
    '64 characters',
  ],
  ['a generic cluster with no endpoint', [generic('')], 'api-address-required', 'apiServerEndpoint'],
  ['an IPv6 endpoint', [generic('https://[2001:db8::1]:6443')], 'api-address-required', 'IPv6'],
  ['an endpoint with no port', [generic('https://k8s.example.com')], 'api-port-assumed', '6443'],
  [
    'mirrors with no config',
    [mirrors({ mirrors: { 'a.io': { endpoints: ['https://m'] } } })],
    'invalid-mirror',
    'registries.config',
  ],
  [
    'a registry with a port',
    [mirrors({ mirrors: { 'a.io:5000': { endpoints: ['https://m'] } }, config: {} })],
    'invalid-mirror',
    'a.io:5000',
  ],
  [
    'a mirror with no entry',
    [mirrors({ mirrors: { 'a.io': { endpoints: ['https://m'] } }, config: {} })],
    'mirror-skips-tls',
    'https://m',
  ],
  [
    'route53 with no region',
    [certificates({ solver: 'dns01', dns01: { provider: 'route53' } })],
    'certificate-settings',
    'region',
  ],
  [
    'rfc2136 with no server',
    [certificates({ solver: 'dns01', dns01: { provider: 'rfc2136' } })],
    'certificate-settings',
    'nameserver',
  ],
  [
    'a gateway with another issuer',
    [certificates({ issuerName: 'corp' }, { gateway: { enabled: true } })],
    'certificate-settings',
    'corp',
  ],
  [
    "a tenant's gateway with another issuer",
    [certificates({ issuerName: 'corp' }), tenant('a', { gateway: true })],
    'certificate-settings',
    'corp',
  ],
  ['a wildcard over HTTP', [certificates({ wildcard: true })], 'no-effect', 'not dns01'],
  [
    'a misspelt service',
    [platform({ publishing: { exposedServices: ['dashbord'] } })],
    'no-effect',
    'Did you mean dashboard?',
  ],
  [
    'constraints as a list',
    [platform({ scheduling: { globalAppTopologySpreadConstraints: [{}] } })],
    'no-effect',
    'as text',
  ],
  ['the default variant', [platform({}, 'default')], 'migrations-off', 'migrations.enabled'],
  [
    'a root without monitoring',
    [platform(), tenant('root', { ingress: true })],
    'root-out-of-step',
    'monitoring.rootEnabled',
  ],
  [
    'a gateway on the root alone',
    [platform(), tenant('root', { monitoring: true, gateway: true })],
    'root-out-of-step',
    'gateway.enabled',
  ],
  [
    'the GPU operator taken over',
    [platform({ bundles: { disabledPackages: [GPU] } }), pkg(GPU)],
    'no-effect',
    'host devices',
  ],
];

describe.each([['expanded'], ['managed']])('in %s mode', (mode) => {
  test.each(CASES.map((each) => [each[0], each] as const))(
    'finds %s',
    async (_, [about, objects, code, words, flags = []]) => {
      await expectFinding(about, objects, code, words, [...flags, '--mode', mode]);
    },
  );

  test.each(['isp-full', 'isp-full-generic', 'isp-hosted'])('stock %s has no findings', async (variant) => {
    expect(await findingsIn([platform({}, variant)], '--mode', mode)).toEqual([]);
  });
});

const METALLB = pkg('cozystack.metallb', { variant: 'default', components: { metallb: { values: { a: 1 } } } });
const AGENTS = pkg('cozystack.monitoring-agents', {
  components: { 'monitoring-agents': { values: { global: { target: 'x' } } } },
});

const CA = '-----BEGIN CERTIFICATE-----\nZXhh\nbXBsZQ==\n-----END CERTIFICATE-----\n';

test.each([CA, CA.trim(), CA.replaceAll('\n', '\r\n'), `subject=CN=kubernetes\n${CA}${CA}`])(
  'the CA %j is taken',
  async (text) => {
    const result = await cozy8s('check', '-f', inputFile(OIDC), '--cluster-ca', tempFile(text));
    expect(result.exitCode).toBe(0);
  },
);

const OTHERS: RuleCase[] = [
  ['OIDC with no CA', [OIDC], 'cluster-ca-required', '--cluster-ca'],
  [
    'a key as the CA',
    [OIDC],
    'cluster-ca-required',
    'private key',
    ['--cluster-ca', tempFile('-----BEGIN PRIVATE KEY-----')],
  ],
  [
    'a certificate request as the CA',
    [OIDC],
    'cluster-ca-required',
    'not a PEM certificate',
    ['--cluster-ca', tempFile(CA.replaceAll('CERTIFICATE', 'CERTIFICATE REQUEST'))],
  ],
  ...Object.entries({
    'an indented CA': CA.replace(/^/gm, '    '),
    'a CA without its end': CA.split('-----END')[0],
    'a CA on one line': CA.replaceAll('\n', ' '),
    'a second CA without its beginning': CA + CA.slice(CA.indexOf('\n')),
  }).map(([name, text]): RuleCase => [
    name,
    [OIDC],
    'cluster-ca-required',
    'no client',
    ['--cluster-ca', tempFile(text)],
  ]),
  [
    'Git in managed mode',
    [platform()],
    'git-source-managed',
    'expanded mode',
    [...MANAGED, ...installer({ platformSourceUrl: 'https://git.example/c.git' })],
  ],
  [
    'a source with no scheme',
    [platform()],
    'invalid-source',
    'oci://',
    [...MANAGED, ...installer({ platformSourceUrl: 'git@example.com:c.git' })],
  ],
  ['an undeclared source', [platform({ sourceRef: { name: 'mine' } })], 'invalid-source', 'cozy-system/mine'],
  [
    'a duration that ends the operator',
    [platform()],
    'invalid-value',
    '"1d"',
    installer({ helmReleaseInterval: '1d' }),
  ],
  ['a negative history', [platform()], 'invalid-value', '-1', installer({ helmReleaseMaxHistory: -1 })],
  ['a misspelt installer key', [platform()], 'unknown-key', 'Did you mean image?', installer({ imge: 'x' })],
  ['the wrong installer', [platform()], 'installer-mismatch', 'talos', installer({ variant: 'hosted' })],
  [
    'a URL as the API host',
    [generic('https://a:1')],
    'invalid-address',
    'no scheme',
    installer({}, { apiServerHost: 'https://a' }),
  ],
  [
    'one telemetry sender left on',
    [platform()],
    'telemetry-still-on',
    'cozystackController.disableTelemetry',
    installer({ disableTelemetry: true }),
  ],
  ["a change to the chart's Package", [platform(), METALLB], 'two-writers', 'cozystack.metallb', MANAGED],
  ['a key that the chart sets too', [platform(), AGENTS], 'chart-sets-key', 'global.target', MANAGED],
  [
    'ouroboros without the PROXY protocol',
    [platform(), pkg('cozystack.ouroboros')],
    'invalid-value',
    'proxyProtocol',
    MANAGED,
  ],
];

test.each(OTHERS.map((each) => [each[0], each] as const))('finds %s', (_, each) => expectFinding(...each));

test('managed mode needs no CA, because the chart looks it up', async () => {
  expect(await findingsIn([OIDC], ...MANAGED)).toEqual([]);
});

test('a password of the wrong type is reported and not shown', async () => {
  const findings = await findingsIn([mirrors({ config: { m: { auth: { username: 'u', password: 8675309 } } } })]);
  expect(findings).toContainEqual(
    expect.objectContaining({ code: 'invalid-value', next: expect.stringContaining('quotes') }),
  );
  expect(JSON.stringify(findings)).not.toContain('8675309');
});

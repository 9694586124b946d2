/** What `switch-mode` decides before it writes. test/controllers/modes.test.ts runs the switch itself. */
import { synth } from './review/support';
import { tempFile } from './support/files';
import { settled } from './support/live-cluster';
import { CLUSTER_CA, pkg, platformPackage } from './support/objects';
import { DiagnosticError } from '../src/core/diagnostic';
import { idOf } from '../src/core/manifest';
import { overlay } from '../src/core/merge';
import { planSwitch, refuseUpgrades } from '../src/fleet/mode-switch/plan';
import { appliedBy, withoutManagers } from '../src/fleet/mode-switch/writers';
import { viewCluster } from '../src/model/view-cluster';

const configMap = (name: string, namespace: string, data: object) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name, namespace },
  data,
});
const WITH_CA = ['--cluster-ca', tempFile(CLUSTER_CA)];
const MANAGED = ['--mode', 'managed'];

let managed: any[];
let expanded: any[];
let expandedWithoutCa: any[];

beforeAll(async () => {
  [managed, expanded, expandedWithoutCa] = await Promise.all(
    [MANAGED, WITH_CA, []].map((flags) => synth([platformPackage()], ...flags)),
  );
});

/** A cluster that runs an output, with some objects added or changed. */
function running(output: any[], ...changes: any[]): Map<string, any> {
  const live = new Map(settled(output).map((object) => [idOf(object), object]));
  const lookedUp = expanded.filter((each) => output === managed && each.metadata.name === 'cozystack-values');
  for (const object of [
    configMap('kube-root-ca.crt', 'kube-system', { 'ca.crt': CLUSTER_CA }),
    ...lookedUp,
    ...changes,
  ])
    live.set(idOf(object), overlay(live.get(idOf(object)), object));
  return live;
}

function refusal(input: any[], live: Map<string, any>): string {
  try {
    refuseUpgrades(planSwitch(viewCluster(input), live));
  } catch (error) {
    return (error as DiagnosticError).diagnostics.map(({ code, message }) => `${code}: ${message}`).join('\n');
  }
  return 'none';
}

test('both directions hand over the same objects, and never the operator or its source', () => {
  const plans = [
    planSwitch(viewCluster(expanded), running(managed)),
    planSwitch(viewCluster(managed), running(expanded)),
  ];
  const [there, back] = plans.map(({ handed }) =>
    handed.map(({ kind, metadata }) => `${kind} ${metadata.name}`).sort(),
  );
  expect(there).toEqual(back);
  expect(there).toEqual(expect.arrayContaining(['Package cozystack.networking', 'Secret cozystack-values']));
  expect(there.filter((each) => /cozystack-(?:platform|operator)/.test(each))).toEqual([]);
  expect(plans.map((plan) => plan.upgrades)).toEqual([undefined, undefined]);
});

test('the CA must not leave or enter the cluster values unasked', () => {
  expect(refusal(expandedWithoutCa, running(managed))).toMatch(/^switch-upgrades-releases: kube-root-ca leaves/);
  expect(refusal(managed, running(expandedWithoutCa))).toMatch(/^switch-upgrades-releases: kube-root-ca enters/);
});

test.each<[string, object[], string[], string]>([
  ["another cluster's CA", [], ['--cluster-ca', tempFile(CLUSTER_CA.replace('MIIB', 'MIIC'))], 'CA is not that of'],
  ['another release', [], ['--cozystack', 'v1.5.4'], 'runs Cozystack v1.6.2, and the input is for v1.5.4'],
  ['a new package', [pkg('cozystack.telepresence')], WITH_CA, 'has Package cozystack.telepresence'],
  [
    'a component that would be uninstalled',
    [pkg('cozystack.metallb', { components: { metallb: { enabled: false } } })],
    WITH_CA,
    "Package cozystack.metallb differs from the cluster's in spec.components.metallb",
  ],
])('an input with %s is refused', async (_, objects, flags, words) => {
  const text = refusal(await synth([platformPackage(), ...objects], ...flags), running(managed));
  expect(text).toMatch(/^switch-changes-platform/);
  expect(text).toContain(words);
});

test('a value that was set on the cluster by hand is named by its path alone', () => {
  const tuned = pkg('cozystack.metallb', { components: { metallb: { values: { token: 'hunter2hunter2' } } } });
  expect(refusal(expanded, running(managed, tuned))).toMatch(/cozystack.metallb differs .* spec.components.metallb$/);
});

test('a legacy ConfigMap that the chart would obey is refused', () => {
  const legacy = configMap('cozystack', 'cozy-system', { 'root-host': 'old.example.com' });
  expect(refusal(managed, running(expanded, legacy))).toContain('_cluster.root-host');
});

test('migrations that are left to run are refused', () => {
  const recorded = configMap('cozystack-version', 'cozy-system', { version: '50' });
  expect(refusal(expanded, running(managed, recorded))).toContain('would run the migrations up to 54');
});

test('a cluster without a platform, and an input without one, are refused', () => {
  expect(refusal(expanded, new Map())).toContain("the cluster lacks the input's Flux source");
  expect(refusal([], running(managed))).toContain('does not say which objects its platform has');
});

test('a former writer takes along only the labels that nobody else holds', () => {
  const entry = (manager: string, ...labels: string[]) => ({
    manager,
    fieldsV1: { 'f:metadata': { 'f:labels': Object.fromEntries(labels.map((label) => [`f:${label}`, {}])) } },
  });
  const managedFields = [entry('old', 'own', 'shared'), entry('new', 'shared')];
  const object: any = pkg('acme', { variant: 'a' }, { labels: { own: '1', shared: '1', unheld: '1' }, managedFields });
  const left = pkg(
    'acme',
    { variant: 'a' },
    { labels: { shared: '1', unheld: '1' }, managedFields: [managedFields[1]] },
  );
  expect(withoutManagers(object, ['old'])).toEqual(left);
  expect(withoutManagers(object, ['other'])).toBeUndefined();
});

test("Flux's inventories tell which objects it applies, with and without a namespace or a group", () => {
  const entries = [
    { id: '_cozystack.metallb_cozystack.io_Package', v: 'v1alpha1' },
    { id: 'cozy-system_cozystack-values__Secret', v: 'v1' },
  ];
  const isApplied = appliedBy([{ ...pkg('stage'), status: { inventory: { entries } } }]);
  expect(expanded.filter(isApplied).map(({ kind, metadata }) => `${kind} ${metadata.name}`)).toEqual([
    'Secret cozystack-values',
    'Package cozystack.metallb',
  ]);
});

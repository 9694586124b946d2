/** What we rely on when objects go to a guest cluster, and what a tenant's role may write. */
import { readdirSync, readFileSync } from 'node:fs';
import * as path from 'node:path';
import { CHECKOUT } from './support/checkout';
import { pluralOf } from '../../src/core/plural';
import { GUEST_DOMAIN } from '../../src/cozystack/guests';
import { TENANT_WRITABLE_KINDS } from '../../src/cozystack/tenant-roles';
import { objectsIn } from '../support/cli';
import { find } from '../support/objects';

const textOf = (file: string) => readFileSync(path.join(CHECKOUT, file), 'utf8');

test("the kinds that a tenant may write are those that upstream's roles allow to create", () => {
  const templates = readdirSync(path.join(CHECKOUT, 'packages'), { recursive: true, encoding: 'utf8' })
    .filter((file) => /\/templates\/.*\.yaml$/.test(file))
    .map((file) => textOf(`packages/${file}`));
  const roles = templates.filter((text) => text.includes('rbac.cozystack.io/aggregate-to-tenant')).flatMap(objectsIn);
  const created = roles
    .flatMap((role) => role.rules)
    .filter(({ verbs }) => verbs.includes('create') || verbs.includes('*'))
    .flatMap(({ apiGroups, resources }) => resources.map((resource: string) => `${resource}.${apiGroups.join()}`));
  const ours = TENANT_WRITABLE_KINDS.map((kind) => kind.replace(/^\w+/, (name) => pluralOf(name)));
  expect(created).toContain('*.apps.cozystack.io');
  expect(new Set(created.filter((each) => !each.endsWith('.apps.cozystack.io')))).toEqual(new Set(ours));
});

test("a guest's DNS answers for its own domain, and passes other names to the node, which asks the host's DNS", () => {
  const [ours] = objectsIn(textOf('packages/system/coredns/values.yaml'));
  const [defaults] = objectsIn(textOf('packages/system/coredns/charts/coredns/values.yaml'));
  expect(ours.coredns.servers[0].plugins).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ name: 'kubernetes', parameters: `${GUEST_DOMAIN} in-addr.arpa ip6.arpa` }),
      { name: 'forward', parameters: '. /etc/resolv.conf' },
    ]),
  );
  expect({ ...defaults.deployment, ...ours.coredns.deployment }.dnsPolicy).toBe('Default');
  expect(textOf('packages/apps/kubernetes/templates/talos/talos-reconcile-job.yaml')).toMatch(
    /nameservers:\s+- \$\{COREDNS_IP\}/,
  );
});

test("kustomize-controller uses the node's DNS, and may read a source in another namespace", () => {
  const { spec } = find(objectsIn(textOf('internal/fluxinstall/manifests/fluxcd.yaml')), 'Deployment', 'flux').spec
    .template;
  expect([spec.hostNetwork, spec.dnsPolicy]).toEqual([true, undefined]);
  const { args } = spec.containers.find(({ name }: any) => name === 'kustomize-controller');
  expect(args.join(' ')).not.toMatch(/no-cross-namespace-refs|default-service-account/);
});

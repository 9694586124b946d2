import { overlay } from '../../src/core/merge';

/** Has the form of a cluster's CA certificate. */
export const CLUSTER_CA = '-----BEGIN CERTIFICATE-----\nMIIBszCCAVmgAwIBAgIU\n-----END CERTIFICATE-----\n';

/** The platform Package, with a host and an endpoint. */
export function platformPackage(values: object = {}, variant = 'isp-full') {
  const publishing = { host: 'cloud.example.com', apiServerEndpoint: 'https://api.cloud.example.com:443' };
  return pkg('cozystack.cozystack-platform', {
    variant,
    components: { platform: { values: overlay({ publishing }, values) } },
  });
}

/** A Package. */
export function pkg(name: string, spec: object = {}, metadata: object = {}) {
  return { apiVersion: 'cozystack.io/v1alpha1', kind: 'Package', metadata: { name, ...metadata }, spec };
}

/** A PackageSource on a Git source. Unless the variant says otherwise, it has one component named after it. */
export function packageSource(name: string, variant: object = {}) {
  const short = name.slice(name.lastIndexOf('.') + 1);
  const components = [{ name: short, path: `system/${short}`, install: { namespace: 'acme' } }];
  return {
    apiVersion: 'cozystack.io/v1alpha1',
    kind: 'PackageSource',
    metadata: { name },
    spec: {
      sourceRef: { kind: 'GitRepository', name: 'acme', namespace: 'cozy-system' },
      variants: [{ name: 'default', components, ...variant }],
    },
  };
}

/** An object of Cozystack's application API. */
export function application(
  kind: string,
  name: string,
  spec: unknown = {},
  namespace = 'tenant-acme',
  metadata: object = {},
) {
  return { apiVersion: 'apps.cozystack.io/v1alpha1', kind, metadata: { name, namespace, ...metadata }, spec };
}

/** A Tenant. */
export function tenant(name: string, spec: object = {}, namespace = 'tenant-root', metadata: object = {}) {
  return application('Tenant', name, spec, namespace, metadata);
}

/** The one object with this kind and name. */
export function find(objects: readonly any[], kind: string, name: string, namespace?: string): any {
  const found = objects.filter(
    (each) =>
      each.kind === kind && each.metadata.name === name && (!namespace || each.metadata.namespace === namespace),
  );
  if (found.length !== 1) throw new Error(`found ${found.length} of ${kind} ${name}`);
  return found[0];
}

/** The names of the objects of one kind. */
export function namesOf(objects: readonly any[], kind: string): string[] {
  return objects.filter((each) => each.kind === kind).map((each) => each.metadata.name);
}

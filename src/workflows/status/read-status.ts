/** Reads a cluster for its status: one list for each kind, however many tenants there are. */
import { groupBy, unique } from '../../core/collections';
import { DiagnosticError } from '../../core/diagnostic';
import { APPLICATION_API_VERSION, fluxSourceType, Kinds } from '../../core/kinds';
import { Manifest } from '../../core/manifest';
import { isTenantNamespace, parentNamespace } from '../../cozystack/tenants';
import { Expectation, Reading } from '../../review/status/status';
import { isForbidden, Kubectl, KubeResult, requireAllObjects, Resource, resourceOf } from '../../tools/kubectl';

const MONITOR = resourceOf({ ...Kinds.Package, kind: 'WorkloadMonitor' });
const [POD, EVENT] = ['Pod', 'Event'].map((kind) => resourceOf({ apiVersion: 'v1', kind }));

/**
 * What is written first is read first. Were a release read before its stage, the stage could show a new revision
 * while the release still shows that it is ready with the old values.
 */
const READ_IN_TURN: readonly (readonly Resource[])[] = [
  [Kinds.Kustomization, Kinds.GitRepository, Kinds.OCIRepository, Kinds.HelmRepository, fluxSourceType('Bucket')],
  [Kinds.Package, Kinds.PackageSource],
  [Kinds.HelmRelease],
  [...['Deployment', 'StatefulSet', 'DaemonSet'].map((kind) => ({ ...Kinds.Deployment, kind })), Kinds.Job, MONITOR],
].map((types) => types.map(resourceOf));

/** Past this many, one list of the whole cluster is cheaper than one for each namespace. */
const MOST_NAMESPACES = 5;

/** Everything that says whether something is ready. Undefined where the user's role may not read Flux's objects. */
export async function readAsProvider(kubectl: Kubectl): Promise<Reading | undefined> {
  const objects: Manifest[][] = [];
  for (const resources of READ_IN_TURN) {
    const results = await Promise.all(resources.map((each) => kubectl.listDirectly(each)));
    if (objects.length === 0 && isForbidden(results[0])) return undefined;
    objects.push(results.flatMap(requireAllObjects));
  }
  return { role: 'provider', objects: objects.flat() };
}

/** The declared applications through Cozystack's API, in the namespaces that a tenant's role reaches. */
export async function readAsTenant(
  kubectl: Kubectl,
  { cluster, subjects }: Expectation,
  top?: string,
): Promise<Reading> {
  // A tenant's own object lies in its parent's namespace.
  const reached = subjects.flatMap(({ name, application }) =>
    application && (name.type !== 'tenant' || name.tenant !== top) ? application : [],
  );
  const byNamespace = groupBy(reached, ({ namespace }) => namespace);
  const namespaces = new Map<string, boolean>();
  const objects: Manifest[][] = [];
  for (const [namespace, applications] of byNamespace) {
    const served = unique(applications.map(({ kind }) => kind)).map((kind) => {
      const type = { apiVersion: APPLICATION_API_VERSION, kind };
      return { ...type, plural: cluster.kinds.get(kind)?.plural ?? resourceOf(type).plural };
    });
    const results = await Promise.all([...served, MONITOR].map((each) => kubectl.listDirectly(each, namespace)));
    const refused = results.find(isForbidden);
    if (refused && !byNamespace.has(parentNamespace(namespace) ?? ''))
      throw new DiagnosticError({
        code: 'cluster-unreachable',
        message: `this role can read neither Flux's objects nor all these applications: ${refused.errors[0]}`,
        next: "With a tenant's role, name that tenant with --tenant.",
      });
    namespaces.set(namespace, !refused);
    if (!refused) objects.push(results.flatMap(requireAllObjects));
  }
  return { role: 'tenant', namespaces, objects: objects.flat() };
}

/** The tenant that a kubeconfig is for, where its context names that tenant's namespace. */
export function tenantOfContext({ namespace }: Kubectl): string | undefined {
  return isTenantNamespace(namespace) ? namespace : undefined;
}

/** The pods and the warning events that can explain the troubles in some namespaces. */
export async function readExplanations(
  kubectl: Kubectl,
  { role }: Reading,
  namespaces: readonly string[],
): Promise<KubeResult> {
  const scopes = role === 'provider' && namespaces.length > MOST_NAMESPACES ? [undefined] : namespaces;
  const results: KubeResult[] = [];
  for (const scope of scopes)
    results.push(
      ...(await Promise.all([kubectl.listDirectly(POD, scope), kubectl.listDirectly(EVENT, scope, 'type=Warning')])),
    );
  return { objects: results.flatMap((each) => each.objects), errors: results.flatMap((each) => each.errors) };
}

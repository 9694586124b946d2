/** Reads a cluster for its status: one list for each kind, however many tenants there are. */
import { unique } from '../../core/collections';
import { DiagnosticError } from '../../core/diagnostic';
import { APPLICATION_API_VERSION, fluxSourceType, Kinds } from '../../core/kinds';
import { Manifest } from '../../core/manifest';
import { isTenantNamespace } from '../../cozystack/tenants';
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
const AT_ONCE = 5;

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
  const namespaces = new Set(reached.map(({ namespace }) => namespace));
  const reads = [...namespaces].flatMap((namespace) => {
    const kinds = unique(reached.filter((each) => each.namespace === namespace).map(({ kind }) => kind));
    const served = kinds.map((kind) => {
      const type = { apiVersion: APPLICATION_API_VERSION, kind };
      return { ...type, plural: cluster.kinds.get(kind)?.plural ?? resourceOf(type).plural };
    });
    return [...served, MONITOR].map((each) => () => kubectl.listDirectly(each, namespace));
  });
  const results = await inBatches(reads);
  const refused = results.find(isForbidden);
  if (refused)
    throw new DiagnosticError({
      code: 'cluster-unreachable',
      message: `this role can read neither Flux's objects nor all these applications: ${refused.errors[0]}`,
      next: "With a tenant's role, name that tenant with --tenant.",
    });
  return { role: 'tenant', namespaces, objects: results.flatMap(requireAllObjects) };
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
  const results = await inBatches(
    scopes.flatMap((scope) => [
      () => kubectl.listDirectly(POD, scope),
      () => kubectl.listDirectly(EVENT, scope, 'type=Warning'),
    ]),
  );
  return { objects: results.flatMap((each) => each.objects), errors: results.flatMap((each) => each.errors) };
}

async function inBatches(reads: readonly (() => Promise<KubeResult>)[]): Promise<KubeResult[]> {
  const results: KubeResult[] = [];
  for (let start = 0; start < reads.length; start += AT_ONCE) {
    results.push(...(await Promise.all(reads.slice(start, start + AT_ONCE).map((read) => read()))));
    if (results.some(isForbidden)) break;
  }
  return results;
}

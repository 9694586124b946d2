/**
 * Which releases may supply an object that another one reads, judged without rendering them. Of Cozystack's own charts
 * we know more: an application writes only into its namespace, and reads another one's objects only where it names that one.
 * Any other chart may write every kind that its files mention.
 */
import { BUILT_IN_RESOURCES } from '../core/api-resources';
import { Chart, kindsLookedUp, mentions, mentionsKind } from './chart-files';
import type { HelmOutput } from './helm-runner';
import { helmTarget } from './releases';
import { HOST, keyIn, ReleaseTask, withAncestors } from './release-task';
import {
  Labels,
  PLATFORM_PACKAGE,
  ROOT_NAMESPACE,
  SYSTEM_NAMESPACE,
  TENANT_PREFIX,
  VALUES_SECRET,
} from '../catalog/conventions';
import type { CatalogData } from '../catalog/types';
import { memoize } from '../core/collections';
import { own, visit } from '../core/json';
import { Kinds } from '../core/kinds';
import { identity, Identity } from '../core/manifest';
import { Application, applicationOf } from '../cozystack/applications';
import { describeKind } from '../cozystack/describe-kind';
import { isTenantNamespace, lineage, parentNamespace, tenantName } from '../cozystack/tenants';

/** An object that a release reads. Without a name, it is any of the kind. */
export interface Need {
  readonly cluster: string;
  readonly kind: string;
  readonly name?: string;
  readonly namespace?: string;
  /** For a CRD: the API group that it defines. */
  readonly group?: string;
}

/** The release that creates the root tenant, its values and the admission policies. */
export const BASICS = keyIn(HOST, identity(Kinds.HelmRelease, 'cozystack-basics', SYSTEM_NAMESPACE));

/** The one release of the platform that ships each of these kinds, which saves reading the other charts. */
const SHIPPED_BY: Record<string, string> = {
  VirtualMachineClusterInstancetype: 'kubevirt-instancetypes',
  VirtualMachineClusterPreference: 'kubevirt-instancetypes',
};

/** Whether one known release of the platform ships the objects of a kind. */
export function isShippedByPlatform(kind: string): boolean {
  return own(SHIPPED_BY, kind) !== undefined;
}

/** The need for one object. */
export function needOf(cluster: string, { kind, metadata: { name, namespace } }: Identity): Need {
  return { cluster, kind, name, namespace };
}

/** What a release needs whose chart has no source yet. */
export function chartNeeds({ release: { metadata, spec }, ownerCluster: cluster }: ReleaseTask): Need[] {
  const { kind = '', name, namespace = metadata.namespace } = spec?.chartRef ?? spec?.chart?.spec.sourceRef ?? {};
  if (kind !== 'ExternalArtifact') return [{ cluster, kind, name, namespace }];
  // Cozystack's own artifacts are known, and the source of another is in a namespace that its generator names.
  const kinds = [Kinds.PackageSource, Kinds.ArtifactGenerator, Kinds.OCIRepository, Kinds.GitRepository];
  return kinds.map((each) => ({ cluster, kind: each.kind }));
}

/**
 * What a chart has looked up.
 * @param asked the requests that Helm sent. It sends none for a kind that the server does not list.
 * @param output Helm also asks for each object that it prints
 */
export function lookupNeeds(
  { chart, release, target }: ReleaseTask,
  asked: readonly Need[],
  output?: HelmOutput,
): Need[] {
  const kinds = chart ? kindsLookedUp(chart) : new Set<string>();
  const isOwn = ({ kind, name }: Need) =>
    output?.objects.some((each) => each.kind === kind && each.metadata.name === name);
  const isListed = (kind: string) => [...asked, ...BUILT_IN_RESOURCES].some((each) => each.kind === kind);
  const { namespace } = helmTarget(release);
  return [
    ...asked.filter((need) => (kinds.has(need.kind) || kinds.has('*')) && !isOwn(need)),
    ...[...kinds]
      .filter((kind) => kind !== '*' && !isListed(kind))
      .map((kind) => ({ cluster: target, kind, namespace })),
  ];
}

/** The key of the release of the tenant that owns a namespace. */
export function tenantKey(namespace: string): string {
  const name = TENANT_PREFIX + tenantName(namespace);
  return keyIn(HOST, identity(Kinds.HelmRelease, name, parentNamespace(namespace) ?? ROOT_NAMESPACE));
}

/** The releases that make a tenant's namespace and its values. */
export function tenantChain(namespace: string): string[] {
  return [BASICS, ...lineage(namespace).slice(0, -1).map(tenantKey)];
}

/** Whether a need is for the values that every release of a tenant's namespace reads. */
export function isTenantValues(need: Need): need is Need & { namespace: string } {
  return need.cluster === HOST && need.name === VALUES_SECRET && isTenantNamespace(need.namespace);
}

/**
 * The application of one of Cozystack's own kinds that a release is, or is a part of. An imported catalog also has the
 * kinds of third parties, whose charts may read and write in any namespace.
 */
export function applicationAround(task: ReleaseTask, { kinds }: CatalogData): Application | undefined {
  return withAncestors(task)
    .flatMap(({ release }) => applicationOfRelease(release))
    .find(({ kind }) => own(kinds, kind) && describeKind(kind).kind);
}

const applicationOfRelease = memoize((release: ReleaseTask['release']) => [applicationOf(release) ?? []].flat());

/** Whether a release belongs to one of Cozystack's own packages. */
export function isOfPlatform(task: ReleaseTask, { sources }: CatalogData): boolean {
  const name = withAncestors(task).at(-1)?.release.metadata.labels?.[Labels.package] ?? '';
  return name === PLATFORM_PACKAGE || own(sources, name) !== undefined;
}

/** Whether a release's name or values hold a name, as `disks: [{ name: system }]` holds that of the VMDisk `system`. */
export function refersTo(task: ReleaseTask, name: string): boolean {
  return withAncestors(task).some(({ release }) => wordsOf(release).includes(asWords(name)));
}

const wordsOf = memoize(({ metadata, spec }: ReleaseTask['release']) => {
  const texts = [metadata.name];
  visit([spec?.values, spec?.valuesFrom], (value) => typeof value === 'string' && texts.push(value));
  return asWords(texts.join(' '));
});

function asWords(text: string): string {
  return `-${text.replace(/[^a-z\d]+/gi, '-')}-`;
}

/** Whether a release may make what is needed. `chartOf` is called only where nothing cheaper decides. */
export async function maySupply(
  task: ReleaseTask,
  need: Need,
  context: { reader?: ReleaseTask; catalog: CatalogData; chartOf(task: ReleaseTask): Promise<Chart | undefined> },
): Promise<boolean> {
  const { reader, catalog } = context;
  if (task.target !== need.cluster) return false;
  const application = need.cluster === HOST ? applicationAround(task, catalog) : undefined;
  if (application) {
    const isNamed = asWords(need.name ?? '').includes(asWords(application.name));
    if (application.namespace !== need.namespace) return false;
    if (!isNamed && !(reader && refersTo(reader, application.name))) return false;
  } else if (need.cluster === HOST && isOfPlatform(task, catalog)) {
    if (isTenantNamespace(need.namespace) || need.kind === Kinds.ApplicationDefinition.kind) return false;
    if (own(SHIPPED_BY, need.kind)) return task.release.metadata.name === SHIPPED_BY[need.kind];
  }
  const chart = await context.chartOf(task);
  if (!chart) return false;
  if (need.group) {
    if (mentions(chart, need.kind, need.group)) return true;
  } else if (mentionsKind(chart, need.kind)) return true;
  return !isOfPlatform(task, catalog) && createsReleases(chart);
}

/** Whether a chart may create further releases. */
export function createsReleases(chart: Chart): boolean {
  return mentionsKind(chart, Kinds.HelmRelease.kind) || mentionsKind(chart, Kinds.Package.kind);
}

/** Whether the cluster serves the kind of each object, and whether the object fits that kind's schema. */
import { builtInSchema } from './built-in-schemas';
import { crdKind, crdKinds, crdSchema, lenderOfCrds } from '../../catalog/crds';
import { CrdKind } from '../../catalog/crds/types';
import { CatalogData } from '../../catalog/types';
import { BUILT_IN_RESOURCES } from '../../core/api-resources';
import { withoutSops } from '../../core/ciphertext';
import { groupBy, memoize, unique } from '../../core/collections';
import { Fault, Finding, findingsOf } from '../../core/diagnostic';
import { JsonMap, own, valueAt } from '../../core/json';
import { APPLICATION_GROUP, Kinds } from '../../core/kinds';
import { describe, groupOf, isType, Manifest } from '../../core/manifest';
import { didYouMean, slipOf } from '../../core/suggest';
import { Cluster, hasPackage } from '../../cozystack/cluster';
import { activeComponents, releaseOf } from '../../cozystack/packages';
import { ADDRESS_POOL } from '../../cozystack/platform-kinds';
import { isKubernetesKind } from '../../object-kinds';
import { checkAgainstSchema } from '../admission/custom-resource';
import { foreignChartsMention } from './foreign-charts';
import { FILLED_IN_BY_FLUX } from './refused-objects';

/** Anyone may add kinds to the groups of Cluster API's providers. */
const OPEN_GROUP = /\.cluster\.x-k8s\.io$/;

const METALLB = 'cozystack.metallb';

const BUILT_IN_BY_KIND = groupBy(BUILT_IN_RESOURCES, ({ kind }) => kind);

/** Every object is of a kind and a version that the cluster serves, and fits the schema where the catalog has it. */
export function* servedKindRules(cluster: Cluster): Iterable<Finding> {
  const definitions = cluster.declared.filter((each) => isType(each, Kinds.CustomResourceDefinition));
  const ownGroups = new Set(definitions.map(({ spec }) => valueAt(spec, ['group'])));
  // The operator's CRDs are declared too, and are not all that its group has.
  ownGroups.delete(groupOf(Kinds.Package));
  for (const object of cluster.declared) {
    const group = groupOf(object);
    // `objectRules` and `viewCluster` judge Flux's kinds and the operator's, without loading the facts of all CRDs.
    const isOperators =
      group.endsWith('.fluxcd.io') || [Kinds.Package, Kinds.PackageSource].some((each) => isType(object, each));
    if (isOperators || group === APPLICATION_GROUP || ownGroups.has(group)) continue;
    const faults =
      isKubernetesKind(object) || group === 'extensions' ? builtInFaults(object) : customFaults(object, cluster);
    yield* findingsOf(object, faults);
  }
}

function builtInFaults(object: Manifest): Fault[] {
  const group = groupOf(object);
  const namesakes = BUILT_IN_BY_KIND.get(object.kind) ?? [];
  if (namesakes.some(({ apiVersion }) => apiVersion === object.apiVersion))
    return schemaFaults(object, builtInSchema(object), true);
  const meant = namesakes.filter((each) => [groupOf(each), '', 'extensions'].includes(group));
  if (meant.length > 0)
    return [unserved(object, 'apiVersion', `Use ${meant.map((each) => each.apiVersion).join(' or ')}.`)];
  // Newer clusters have kinds that the list lacks, so only a slip of the pen counts.
  const guess = slipOf(
    object.kind,
    BUILT_IN_RESOURCES.flatMap((each) => (groupOf(each) === group ? each.kind : [])),
  );
  return guess ? [unserved(object, 'kind', `Did you mean ${guess}?`)] : [];
}

function customFaults(object: Manifest, cluster: Cluster): Fault[] {
  const { catalog } = cluster;
  const [group, version] = object.apiVersion.split('/');
  const kind = crdKind(catalog, object);
  const siblings = kindsByGroup(catalog).get(group);
  if (!siblings) return misspeltGroup(object, catalog);

  const providers = kind?.components ?? unique(siblings.flatMap(({ facts }) => facts.components));
  const absence = cluster.complete ? absenceOf(object, kind ?? { components: providers }, cluster) : undefined;
  const isForeign = (absence !== undefined || !cluster.complete) && providers.some((id) => mayBeForeign(id, cluster));
  const lender = lenderOfCrds(catalog);
  const doubt = isForeign
    ? 'A release of your own seems to install this kind, and its CRD may differ from the one that Cozystack ships.'
    : lender && `The catalog holds no CRDs, so those of Cozystack ${lender} were used. Import it again, with Helm.`;
  // Where the catalog has the schema of the spec, `objectRules` and `viewCluster` have judged all but the package.
  const isJudged = Object.keys(catalog.schemas).some((type) => type.startsWith(`${group}/`));

  if (!kind) {
    if (isJudged || OPEN_GROUP.test(group)) return [];
    const names = siblings.map(({ name }) => name);
    const fault = unserved(object, 'kind', didYouMean(object.kind, names, 'Check the kind, or declare its CRD.'));
    return [softened(fault, doubt || runTimeDoubt(siblings.some(({ facts }) => facts.atRunTime)))];
  }
  const ofType = isJudged
    ? []
    : kind.versions.includes(version)
      ? schemaFaults(object, crdSchema(catalog, object), kind.atRunTime)
      : [softened(unserved(object, 'apiVersion', `Use ${group}/${kind.versions[0]}.`), runTimeDoubt(kind.atRunTime))];
  const ofPlatform = !cluster.complete || isForeign ? [] : absence ? [absence] : namespaceFaults(object, kind, cluster);
  return [...ofPlatform, ...ofType].map((fault) => softened(fault, doubt));
}

function namespaceFaults(object: Manifest, { namespaced }: CrdKind, cluster: Cluster): Fault[] {
  const { namespace } = object.metadata;
  // MetalLB's webhooks refuse its objects in any namespace but its own.
  const metallb = groupOf(object) === groupOf(ADDRESS_POOL) ? cluster.installations.get(METALLB) : undefined;
  const home = metallb && activeComponents(metallb).map((each) => releaseOf(each).namespace)[0];
  if (!namespaced || (home ? namespace === home : namespace !== undefined)) return [];
  const problem = home
    ? `is not in ${home}, the only namespace that MetalLB accepts`
    : 'has no namespace, and Flux adds none';
  const next = home ? `Set metadata.namespace to ${home}.` : 'Set metadata.namespace.';
  return [{ code: 'object-doubtful', path: ['metadata'], message: `${describe(object)} ${problem}`, next }];
}

const kindsByGroup = memoize((catalog: CatalogData) =>
  groupBy(
    Object.entries(crdKinds(catalog)).map(([key, facts]) => {
      const [group, name] = key.split('/');
      return { group, name, facts };
    }),
    ({ group }) => group,
  ),
);

/** A group that nothing is known of is taken on trust, unless a known one is spelt nearly so and has the kind. */
function misspeltGroup(object: Manifest, catalog: CatalogData): Fault[] {
  const group = groupOf(object);
  const homes = [...kindsByGroup(catalog).keys()].filter((each) => own(crdKinds(catalog), `${each}/${object.kind}`));
  const builtIn = (BUILT_IN_BY_KIND.get(object.kind) ?? []).map(groupOf);
  const guess = slipOf(group, [...homes, ...builtIn.filter(Boolean)]);
  if (!guess) return [];
  const message = `${describe(object)} is in the API group ${group}, which no package of Cozystack installs`;
  return [{ code: 'object-doubtful', path: ['apiVersion'], message, next: `Did you mean ${guess}?` }];
}

/** The missing package or component, where no component that could install a kind is active. */
function absenceOf(
  object: Manifest,
  { components, optionalIn = [] }: Pick<CrdKind, 'components' | 'optionalIn'>,
  cluster: Cluster,
): Fault | undefined {
  const mayBeActive = (id: string) => {
    const [name, component] = id.split('/');
    const installation = cluster.installations.get(name);
    if (!installation) return hasPackage(cluster, name);
    const isIt = (each: { name: string }) => each.name === component;
    // A PackageSource of the user's own may install the same chart under another name.
    const isKnown = installation.source.spec?.variants?.some((variant) => variant.components?.some(isIt));
    return !isKnown || activeComponents(installation).some(isIt);
  };
  if (components.length === 0 || [...components, ...optionalIn].some(mayBeActive)) return undefined;
  const [name, component] = components[0].split('/');
  const [missing, next] = hasPackage(cluster, name)
    ? [`the component ${component} of the package ${name}`, 'Enable the component, or choose a variant that has it.']
    : [
        `the package ${name}`,
        'Enable the package, or install it with platform.addPackage() or a Package of that name.',
      ];
  return {
    code: 'kind-not-installed',
    path: ['kind'],
    message: `${describe(object)} needs ${missing}, which is not installed`,
    next: `${next} If the cluster gets this kind in another way, waive this finding.`,
  };
}

function mayBeForeign(id: string, cluster: Cluster): boolean {
  const program = id.split('/')[1].replace(/(?:-(?:operator|controller|crds?))+$/, '');
  return !program.startsWith('cozystack') && foreignChartsMention(program, cluster);
}

/** @param nullIsAbsent whether the kind has no CRD, under which server-side apply refuses a `null` */
function schemaFaults(object: Manifest, schema: JsonMap | undefined, nullIsAbsent?: boolean): Fault[] {
  if (!schema) return [];
  const submission = { isServerSide: true, isMutated: false, nullIsAbsent };
  return checkAgainstSchema({ ...withoutSops(object), status: undefined }, schema, submission)
    .objections.filter(
      ({ code, path }) =>
        code === 'unknown-key' || !FILLED_IN_BY_FLUX.test(JSON.stringify(valueAt(object, path)) ?? ''),
    )
    .map(({ code = 'object-refused', path, problem, next }) => {
      const message = describe(object) + (problem.startsWith('it ') ? problem.slice('it'.length) : `: ${problem}`);
      return { code, path, message, next };
    });
}

function unserved(object: Manifest, key: 'apiVersion' | 'kind', next: string): Fault {
  const message = `the cluster does not serve ${object.kind} in ${object.apiVersion}`;
  return { code: 'unknown-kind', path: [key], message, next };
}

function runTimeDoubt(atRunTime: boolean | undefined): string | undefined {
  return atRunTime ? 'A program registers these kinds when it starts, so the cluster may have more.' : undefined;
}

/** A fault as a warning, where there is a reason to doubt it. */
function softened(fault: Fault, doubt: string | undefined): Fault {
  return doubt ? { ...fault, code: 'object-doubtful', next: `${fault.next} ${doubt}` } : fault;
}

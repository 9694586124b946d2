import { isExtrasStage, EXTRAS, extrasStageOf } from './extras';
import { Annotations } from '../cozystack/annotations';
import { applicationOf, isRootTenant } from '../cozystack/applications';
import { isOperatorObject, MIGRATION_JOB_PREFIX, OPERATOR } from '../cozystack/platform/operator-objects';
import { PLATFORM } from '../cozystack/platform/settings';
import { isTenantNamespace, lineage, TenantTree } from '../cozystack/tenants';
import { FLUX_NAMESPACE, ROOT_NAMESPACE, SYSTEM_NAMESPACE } from '../catalog/conventions';
import { CatalogData } from '../catalog/types';
import { append, groupBy, sortedBy, unique } from '../core/collections';
import { Finding } from '../core/diagnostic';
import { dependenciesFirst, formatChain } from '../core/graph';
import { isFluxSource, Kinds } from '../core/kinds';
import { describe, guestClusterOf, idOf, isType, Manifest } from '../core/manifest';
import { isDnsLabel } from '../core/names';
import { didYouMean, shortlist } from '../core/suggest';
import { guestStageOf, stageWithinGuest, tenantsOfGuests } from '../cozystack/guests';

/** The stages that are not a tenant's, in order. The names are public API. */
export const FIXED_STAGES = ['operator', 'migrations', 'sources', 'packages', 'extras', 'root'] as const;

/** The folder of the Flux Kustomizations, which no stage can be named after. */
export const FLUX_FOLDER = 'flux';

const BEFORE_TENANTS = FIXED_STAGES.filter((name) => name !== 'extras');
const WAITING_STAGES: readonly string[] = ['operator', 'migrations'];

/** Objects that are applied together. */
export interface Stage {
  readonly name: string;
  /** The stages that must have been applied first. */
  readonly after: readonly string[];
  /** Whether the stage is done only once its objects are healthy. */
  readonly wait: boolean;
  readonly objects: readonly Manifest[];
  /** On the stage that holds the operator: the catalog that the platform was synthesized with. */
  readonly catalog?: CatalogData;
}

/** The stage that holds an object. It follows from the object alone. */
export function stageOf(object: Manifest): string {
  const { name, namespace, annotations } = object.metadata;
  const chosen = guestStageOf(object) ?? annotations?.[Annotations.stage];
  if (chosen !== undefined) return String(chosen);
  // Any later stage may need a namespace or a CRD, so they all go first.
  if (isType(object, Kinds.Namespace) || isType(object, Kinds.CustomResourceDefinition)) return 'operator';
  if (isType(object, Kinds.PackageSource)) return 'sources';
  if (isType(object, Kinds.Package)) return 'packages';
  if (isTenantNamespace(namespace)) {
    const application = namespace === ROOT_NAMESPACE ? applicationOf(object) : undefined;
    return application && isRootTenant(application) ? 'root' : namespace;
  }
  if (isOperatorObject(object)) return object.kind.startsWith('ValidatingAdmission') ? 'sources' : 'operator';
  if (namespace === SYSTEM_NAMESPACE) {
    if (isType(object, Kinds.Job) && name.startsWith(MIGRATION_JOB_PREFIX)) return 'migrations';
    if (isType(object, Kinds.Secret) || isType(object, Kinds.ConfigMap)) return 'sources';
  }
  // The other `cozy-` namespaces come from Packages, which wait for the sources.
  const comesLater = namespace?.startsWith('cozy-') && namespace !== SYSTEM_NAMESPACE && namespace !== FLUX_NAMESPACE;
  return isFluxSource(object) && !comesLater ? 'sources' : extrasStageOf(object);
}

/**
 * The stage that holds an object in an output folder. Earlier versions of this library did not split `extras`.
 * @param folders the subfolders of the output, where they are known
 */
export function stageIn(object: Manifest, folders?: readonly string[]): string {
  const stage = stageOf(object);
  return folders && !folders.includes(stage) && folders.includes(EXTRAS) && isExtra(object) ? EXTRAS : stage;
}

/** Whether an object is in `extras` or in a stage that is split from it, by its kind and not by a choice. */
function isExtra(object: Manifest): boolean {
  return object.metadata.annotations?.[Annotations.stage] === undefined && isExtrasStage(stageOf(object));
}

/** Whether a stage is one that this library defines, and not one of the user's own. */
export function isBuiltInStage(name: string): boolean {
  return (FIXED_STAGES as readonly string[]).includes(name) || isTenantNamespace(name);
}

/** The stages that a stage follows, the nearest first, whether or not they hold anything. */
export function predecessorsOf(stage: string): string[] {
  if (isTenantNamespace(stage)) return [...lineage(stage).slice(1), ...[...BEFORE_TENANTS].reverse()];
  const index = (BEFORE_TENANTS as readonly string[]).indexOf(stage);
  return BEFORE_TENANTS.slice(0, index < 0 ? BEFORE_TENANTS.indexOf('root') : index).reverse();
}

/** The stages that `planStages` makes of these manifests. */
export function stageNamesOf(manifests: readonly Manifest[]): Set<string> {
  return new Set([...manifests.map(stageOf), ...stagesOfDeclaredTenants(manifests)]);
}

/** These stay when they are empty: Flux prunes a stage's last object only if the stage's Kustomization remains. */
function stagesOfDeclaredTenants(manifests: readonly Manifest[]): string[] {
  const tenants = new TenantTree(manifests.flatMap((object) => applicationOf(object) ?? []));
  const hasPlatform = [OPERATOR, PLATFORM].some((part) =>
    manifests.some((object) => object.kind === part.kind && idOf(object) === idOf(part)),
  );
  return [...(hasPlatform ? [ROOT_NAMESPACE] : []), ...tenants.all.keys(), ...tenantsOfGuests(manifests)].filter(
    isDnsLabel,
  );
}

/**
 * Sorts manifests into stages, each after those it follows. A stage with no objects is left out, unless it is that of
 * a declared tenant. No stage waits for an empty one.
 * @param alsoAfter what stages follow because of dependencies between constructs
 */
export function planStages(
  manifests: readonly Manifest[],
  alsoAfter: ReadonlyMap<string, Iterable<string>> = new Map(),
): { stages: Stage[]; findings: Finding[] } {
  const members = groupBy(sortedBy(manifests, idOf), stageOf);
  const findings: Finding[] = [];
  const named = new Map<string, string[]>();
  for (const [name, objects] of members) {
    for (const object of objects) {
      const earlier = namedPredecessors(object).map((each) => nearestStageNamed(each, object, members));
      findings.push(...placementFindings(object, earlier, members));
      for (const each of earlier) append(named, name, each);
    }
  }

  const nearestExisting = (names: string[]) => names.find((name) => members.has(name)) ?? [];
  const extras = [...members].flatMap(([name, objects]) =>
    name === EXTRAS || (isExtrasStage(name) && objects.some(isExtra)) ? name : [],
  );
  const stageNamed = (name: string): Stage => {
    const objects = members.get(name) ?? [];
    const chosen = named.get(name) ?? [];
    const isOfExtras = extras.includes(name);
    const meant = (each: string) =>
      each === EXTRAS && !isOfExtras && extras.length > 0
        ? extras
        : nearestExisting(isBuiltInStage(each) ? [each, ...predecessorsOf(each)] : [each]);
    const after = [
      isBuiltInStage(name) || isOfExtras || chosen.length === 0 ? nearestExisting(predecessorsOf(name)) : [],
      ...chosen.map(meant),
      // If one of these waited for another, a late CRD would hold up a storage pool again.
      ...[...(alsoAfter.get(name) ?? [])].filter((each) => !isOfExtras || !extras.includes(each)),
      // The tenant's stage holds the Kustomization of a guest's stage, and so must be up to date first.
      ...tenantsOfGuests(objects.slice(0, 1)).filter((tenant) => tenant !== name),
    ].flat();
    const asksToWait = objects.some((object) => object.metadata.annotations?.[Annotations.stageWait] === 'true');
    return { name, after: unique(after).sort(), wait: WAITING_STAGES.includes(name) || asksToWait, objects };
  };
  const names = unique([...members.keys(), ...stagesOfDeclaredTenants(manifests)]);
  const stages = new Map(sortedBy(names, rank).map((name) => [name, stageNamed(name)]));
  const { order, cycles } = dependenciesFirst(stages.keys(), (name) => stages.get(name)?.after ?? []);
  for (const cycle of cycles) {
    const message = `stages wait for each other: ${formatChain(cycle)}`;
    const next = 'Remove a dependency, or move an object to a stage of your own.';
    findings.push({ code: 'stage-cycle', object: members.get(cycle[0])?.[0], message, next });
  }
  return { stages: order.flatMap((name) => stages.get(name) ?? []), findings };
}

function rank(stage: string): string {
  const index = (FIXED_STAGES as readonly string[]).indexOf(isExtrasStage(stage) ? EXTRAS : stage);
  return index >= 0 ? `0${index}${stage}` : `${isTenantNamespace(stage) ? 1 : 2}${stage}`;
}

/** To an object of a guest cluster, a name means that guest's stage before it means the host's. */
function nearestStageNamed(name: string, object: Manifest, stages: ReadonlyMap<string, unknown>): string {
  const guest = guestClusterOf(object);
  return guest !== undefined && stages.has(stageWithinGuest(guest, name)) ? stageWithinGuest(guest, name) : name;
}

function namedPredecessors(object: Manifest): string[] {
  const names = object.metadata.annotations?.[Annotations.stageAfter];
  return names
    ? String(names)
        .split(',')
        .flatMap((name) => name.trim() || [])
    : [];
}

function placementFindings(
  object: Manifest,
  earlier: readonly string[],
  members: ReadonlyMap<string, unknown>,
): Finding[] {
  const finding = (annotation: string, message: string, next: string): Finding => ({
    code: 'invalid-stage',
    object,
    path: ['metadata', 'annotations', annotation],
    message: `${describe(object)} ${message}`,
    next,
  });
  const stage = stageOf(object);
  const badName =
    isDnsLabel(stage) && stage !== FLUX_FOLDER
      ? []
      : [
          finding(
            Annotations.stage,
            `is in the stage ${JSON.stringify(stage)}, which cannot be a stage's name`,
            `Use lowercase letters, digits and dashes, at most 63 characters. The name ${FLUX_FOLDER} is reserved.`,
          ),
        ];
  const unknown = earlier.filter((name) => !isBuiltInStage(name) && !members.has(name));
  return [
    ...badName,
    ...unknown.map((name) =>
      finding(
        Annotations.stageAfter,
        `is to be applied after the stage ${name}, but no object is in that stage`,
        didYouMean(name, unique([...FIXED_STAGES, ...shortlist(name, members)])),
      ),
    ),
  ];
}

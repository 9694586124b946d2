import { PackageList, planWith, Selection, writtenList } from './selection';
import { DEFAULT_VARIANT } from '../../catalog/conventions';
import { unique } from '../../core/collections';
import { DiagnosticError, Fault } from '../../core/diagnostic';
import { dependenciesFirst, reachable } from '../../core/graph';
import { own } from '../../core/json';
import { Kinds } from '../../core/kinds';
import { manifest, Manifest } from '../../core/manifest';
import { didYouMean } from '../../core/suggest';
import { hasPackage, sourceOf } from '../../cozystack/cluster';
import { chosenVariant, findVariant } from '../../cozystack/packages';
import { knowsPlatformChart } from '../../catalog/kept-charts';
import { packageSpecs } from '../../cozystack/platform/bundles';
import { preferredVariant } from '../../cozystack/platform/plan';
import { neighbours, packageGraph } from '../../review/graph/package-graph';

/** What changes in the documents. */
export interface SelectionEdit {
  /** The platform's lists, as they are to be. */
  readonly lists: Readonly<Partial<Record<PackageList, readonly string[]>>>;
  readonly gpuOperatorVariant?: string;
  readonly newDocuments: readonly Manifest[];
  /** The names of the Package documents that go. */
  readonly droppedDocuments: readonly string[];
}

/** A package that comes or goes. */
export interface Affected {
  readonly name: string;
  /** Why, where the user did not name it. */
  readonly cause?: string;
  /** The variant in which it comes. */
  readonly variant?: string;
}

/** An edit, and the packages that it adds or removes, in the order in which a cluster can follow. */
export interface EditPlan {
  readonly edit: SelectionEdit;
  readonly packages: readonly Affected[];
}

/**
 * Installs packages with what their variants need.
 *
 * `trusted` are needed packages of Cozystack that an input without a platform does not mention. Whoever runs that
 * platform owns them, and a second Package of the same name would overwrite theirs.
 */
export function planAddition(
  names: readonly string[],
  variants: ReadonlyMap<string, string>,
  selection: Selection,
): EditPlan & { readonly trusted: readonly string[] } {
  const { cluster, platform } = selection;
  const named = new Set(names);
  const faults: Fault[] = [];
  const trusted = new Set<string>();
  const wanted = new Map<string, string>();
  const needs = new Map<string, readonly string[]>();
  const installedNeeds = neighbours(packageGraph(cluster), 'dependencies');
  const visit = (name: string): readonly string[] => {
    if (hasPackage(cluster, name)) return installedNeeds(name);
    if (!named.has(name) && !cluster.complete && !cluster.sources.has(name)) {
      trusted.add(name);
      return [];
    }
    const choice = chooseVariant(name, variants.get(name), selection);
    if (typeof choice !== 'string') {
      faults.push(choice);
      return [];
    }
    wanted.set(name, choice);
    needs.set(name, findVariant(sourceOf(name, cluster)?.spec, choice)?.dependsOn ?? []);
    return needs.get(name) ?? [];
  };
  const neededBy = reachable(names, visit);
  for (const [name, variant] of variants) {
    const installed = cluster.packages.get(name);
    if (installed && chosenVariant(installed) !== variant) {
      const message = `${name} is installed in the variant ${chosenVariant(installed)}, not ${variant}`;
      const next =
        'Changing a variant can uninstall releases. Edit the Package by hand, and review the change with cozy8s diff.';
      faults.push({ code: 'variant-installed', message, next });
    } else if (!neededBy.has(name) || trusted.has(name)) {
      const message = `a variant is given for ${name}, which is not among the packages to add`;
      faults.push({
        code: 'unknown-package',
        message,
        next: 'Name that package as an argument too, or remove its --variant.',
      });
    }
  }
  if (faults.length > 0) throw new DiagnosticError(faults);

  const { order } = dependenciesFirst(wanted.keys(), (name) => (needs.get(name) ?? []).filter((n) => wanted.has(n)));
  const packages = order.map((name) => ({
    name,
    variant: wanted.get(name),
    cause: named.has(name) ? undefined : `needed by ${neededBy.get(name)}`,
  }));
  const ordered = new Map(order.map((name) => [name, wanted.get(name) as string]));
  const edit = platform
    ? throughPlatform(ordered, selection, platform)
    : { lists: {}, newDocuments: Array.from(ordered, ([name, variant]) => document(name, { variant })) };
  return { edit: { ...edit, droppedDocuments: [] }, packages, trusted: [...trusted].sort() };
}

function chooseVariant(name: string, given: string | undefined, { cluster, platform }: Selection): string | Fault {
  const source = sourceOf(name, cluster);
  if (!source) {
    const next = didYouMean(name, [...Object.keys(cluster.catalog.sources), ...cluster.sources.keys()], 'Declare it.');
    return { code: 'unknown-package', message: `no PackageSource is named ${name}`, next };
  }
  const isCatalogs = own(cluster.catalog.sources, name) !== undefined;
  if (platform && isCatalogs && !knowsPlatformChart(cluster.catalog)) {
    const message = `the bundles of Cozystack ${cluster.catalog.version} are not known, so they may install ${name}`;
    return { code: 'not-editable', message, next: 'List it in enabledPackages, or declare its Package, by hand.' };
  }
  const choices = (source.spec?.variants ?? []).map((variant) => variant.name);
  const usual = choices.length === 1 ? choices[0] : DEFAULT_VARIANT;
  const variant = given ?? (platform && isCatalogs ? preferredVariant(name, platform.plan.settings) : usual);
  if (choices.includes(variant)) return variant;
  if (given !== undefined || choices.length === 0) {
    const next = didYouMean(variant, choices, 'Add the variant to the PackageSource.');
    return { code: 'unknown-variant', message: `${name} has no variant ${variant}`, next };
  }
  const message = `${name} has the variants ${choices.join(', ')}, and none is the default`;
  return { code: 'variant-required', message, next: `Choose one, as in --variant ${name}=${choices[0]}.` };
}

/** A bundle installs whatever it can in the wanted variant, so that the chart's logic applies. The rest get documents. */
function throughPlatform(
  wanted: ReadonlyMap<string, string>,
  selection: Selection,
  { source, plan: before }: NonNullable<Selection['platform']>,
) {
  const { cluster } = selection;
  // The dependencies are settled already, and one that has its own document must not be opted into as well.
  const requests = new Map(
    Array.from(wanted, ([name, variant]) => {
      const ignoreDependencies = findVariant(own(cluster.catalog.sources, name)?.spec, variant)?.dependsOn;
      return [name, { variant, ignoreDependencies }];
    }),
  );
  const settle = (isLetIn: (name: string) => boolean) => {
    const disabledPackages = writtenList(selection, 'disabledPackages').filter((name) => !isLetIn(name));
    const { bundles } = planWith(source, cluster, { disabledPackages }, requests).settings.values;
    const plan = planWith(source, cluster, { ...bundles });
    return { bundles, plan, installs: (name: string) => plan.packages.get(name)?.variant === wanted.get(name) };
  };
  const trial = settle((name) => wanted.has(name));
  // One that its bundle would give another variant stays disabled, so that its document is the only writer.
  const { bundles, plan, installs } = settle((name) => wanted.has(name) && trial.installs(name));

  const earlier = before.settings.values.bundles;
  const optsIn = (bundles.enabledPackages?.length ?? 0) > (earlier.enabledPackages?.length ?? 0);
  const { gpuOperatorVariant } = bundles.iaas;
  const installed = Array.from(cluster.packages, ([name, object]) => [name, chosenVariant(object)] as const);
  const specs = packageSpecs(new Map([...installed, ...wanted]), plan.settings);
  return {
    lists: {
      disabledPackages: bundles.disabledPackages,
      enabledPackages: optsIn ? bundles.enabledPackages : undefined,
    },
    gpuOperatorVariant: gpuOperatorVariant === earlier.iaas.gpuOperatorVariant ? undefined : gpuOperatorVariant,
    newDocuments: [...wanted.keys()].filter((name) => !installs(name)).map((name) => document(name, specs.get(name))),
  };
}

function document(name: string, spec: unknown): Manifest {
  return manifest(Kinds.Package, { name }, { spec });
}

/** Removes installed packages with everything that needs them, in the variants that are installed. */
export function planRemoval(names: readonly string[], selection: Selection): EditPlan {
  const { cluster, platform, documents } = selection;
  const graph = packageGraph(cluster);
  const dependents = neighbours(graph, 'dependents');
  const roots = new Map<string, string | undefined>(names.map((name) => [name, undefined]));
  for (;;) {
    const leaving = reachable(roots.keys(), dependents);
    const { lists, stays } = platform ? listsWithout(leaving, selection, platform) : { lists: {}, stays: () => true };
    // Some packages are installed only for the sake of another, and go when that one goes.
    const companions = [...(platform?.plan.packages.keys() ?? [])].filter(
      (name) => hasPackage(cluster, name) && !stays(name) && !leaving.has(name) && !documents.has(name),
    );
    for (const name of companions) roots.set(name, 'installed only for the packages being removed');
    if (companions.length > 0) continue;

    const packages = dependenciesFirst(leaving.keys(), dependents).order.map((name) => ({
      name,
      cause: roots.has(name) ? roots.get(name) : `needs ${leaving.get(name)}`,
    }));
    const droppedDocuments = [...leaving.keys()].filter((name) => documents.has(name));
    return { edit: { lists, newDocuments: [], droppedDocuments }, packages };
  }
}

function listsWithout(
  leaving: ReadonlyMap<string, unknown>,
  selection: Selection,
  { source }: NonNullable<Selection['platform']>,
) {
  const enabled = writtenList(selection, 'enabledPackages');
  const enabledPackages = enabled.some((name) => leaving.has(name))
    ? enabled.filter((name) => !leaving.has(name))
    : undefined;
  const remaining = planWith(source, selection.cluster, { enabledPackages }).packages;
  const disabledPackages = unique([
    ...writtenList(selection, 'disabledPackages'),
    ...[...leaving.keys()].filter((name) => remaining.has(name)).sort(),
  ]);
  const lists = { enabledPackages, disabledPackages };
  const { packages } = planWith(source, selection.cluster, lists);
  return { lists, stays: (name: string) => packages.has(name) };
}

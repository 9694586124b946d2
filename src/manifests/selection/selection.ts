import { SourcedManifest } from '../read';
import { PLATFORM_PACKAGE } from '../../catalog/conventions';
import { BundleEntry } from '../../catalog/types';
import { DiagnosticError, Location } from '../../core/diagnostic';
import { listAt, Path, valueAt } from '../../core/json';
import { Kinds } from '../../core/kinds';
import { isType } from '../../core/manifest';
import { overlay } from '../../core/merge';
import { didYouMean } from '../../core/suggest';
import { Cluster, hasPackage } from '../../cozystack/cluster';
import { chosenVariant, PackageManifest } from '../../cozystack/packages';
import { bundleEntries, isDisabled, isSelected } from '../../cozystack/platform/bundles';
import { PackageRequest, planPlatform, PlatformPlan } from '../../cozystack/platform/plan';
import { VALUES_PATH } from '../../cozystack/platform/settings';
import { whyNotSelected } from '../../cozystack/platform/rules/values';
import { catalogGraph } from '../../review/graph/package-graph';

/** Where the platform Package holds its choice of packages. */
export const BUNDLES_PATH = [...VALUES_PATH, 'bundles'] as const;

/** The platform's two lists of packages. */
export type PackageList = 'enabledPackages' | 'disabledPackages';

/** A cluster, and the documents that choose its packages. */
export interface Selection {
  readonly cluster: Cluster;
  readonly platform?: { readonly source: SourcedManifest; readonly plan: PlatformPlan };
  /** The other Package documents, by name. */
  readonly documents: ReadonlyMap<string, SourcedManifest>;
}

/** One cause of a package being installed, or of its absence. */
export interface Reason {
  readonly kind: 'bundle' | 'setting' | PackageList | 'document' | 'repair' | 'not-selected';
  /** A word or two, for a table. */
  readonly label: string;
  readonly text: string;
  /** Lazy, because finding a line parses the document again. */
  readonly locate?: () => Location;
}

/** Finds the documents that choose the packages of the cluster which was built from them. */
export function selectionOf(objects: readonly SourcedManifest[], cluster: Cluster): Selection {
  const packages = objects.filter(({ manifest }) => isType(manifest, Kinds.Package));
  const documents = new Map(packages.map((each) => [each.manifest.metadata.name, each]));
  const source = documents.get(PLATFORM_PACKAGE);
  documents.delete(PLATFORM_PACKAGE);
  return { cluster, documents, platform: source && { source, plan: planWith(source, cluster) } };
}

/** What the platform would install with these settings laid over its `bundles`, and with these requests. */
export function planWith(
  { manifest }: SourcedManifest,
  { catalog, mode = 'expanded' }: Cluster,
  bundles?: object,
  packages?: ReadonlyMap<string, PackageRequest>,
): PlatformPlan {
  const written = valueAt(manifest, VALUES_PATH) ?? {};
  const values = bundles ? overlay(written, { bundles }) : written;
  const variant = chosenVariant(manifest as PackageManifest);
  return planPlatform({ catalog, mode, variant, values, packages, installer: {} });
}

/** A list as the user wrote it, without what the variant's preset puts there. */
export function writtenList({ platform }: Selection, list: PackageList): string[] {
  return listAt(platform?.source.manifest, [...BUNDLES_PATH, list]) as string[];
}

/** The full names of packages that a user typed. `cozystack.` may be left out. Throws for those that nothing mentions. */
export function resolveNames(typed: readonly string[], cluster: Cluster): string[] {
  const known = new Set(catalogGraph(cluster).nodes.map((node) => node.id));
  const fullName = (name: string) =>
    [name, `cozystack.${name}`].find(
      (each) => each !== PLATFORM_PACKAGE && (known.has(each) || hasPackage(cluster, each)),
    );
  const faults = typed
    .filter((name) => fullName(name) === undefined)
    .map((name) => ({
      code: 'unknown-package' as const,
      ...(name === PLATFORM_PACKAGE
        ? {
            message: `${name} is the platform itself, and not one of its packages`,
            next: 'Name a single package. cozy8s list shows the packages.',
          }
        : {
            message: `neither Cozystack ${cluster.catalog.version} nor the input has a package ${name}`,
            next: didYouMean(name.includes('.') ? name : `cozystack.${name}`, known, 'cozy8s list shows the packages.'),
          }),
    }));
  if (faults.length > 0) throw new DiagnosticError(faults);
  return typed.map((name) => fullName(name) as string);
}

/** What installs a package or, where nothing does, what keeps it out. */
export function reasonsFor(name: string, selection: Selection): Reason[] {
  const { cluster, platform, documents } = selection;
  const document = documents.get(name);
  const entries = bundleEntries(cluster.catalog).filter((entry) => entry.package === name);
  const ofDocument: Reason[] = document
    ? [
        {
          kind: 'document',
          label: 'Package',
          text: 'A Package document declares it.',
          locate: () => document.locate([]),
        },
      ]
    : [];
  if (!platform) return document ? ofDocument : [howToInstall(entries)];

  const { source, plan } = platform;
  const at = (path: Path) => () => source.locate(path);
  const listing = (list: PackageList, listed: string): Reason => ({
    kind: list,
    label: list,
    text: `${list} lists ${listed === name ? 'it' : `${listed}, which brings it`}.`,
    locate: at([...BUNDLES_PATH, list, writtenList(selection, list).indexOf(listed)]),
  });
  const setting = (key: string): Reason => {
    const text = `It is installed because ${key} is true.`;
    return { kind: 'setting', label: key, text, locate: at([...VALUES_PATH, ...key.split('.')]) };
  };
  const ofEntry = ({ listed, proxyProtocol, oidc, bundle }: BundleEntry): Reason => {
    if (listed) return listing('enabledPackages', listed);
    if (proxyProtocol) return setting('publishing.proxyProtocol');
    if (oidc && entries.length === 1) return setting('authentication.oidc.enabled');
    const switchPath = [...BUNDLES_PATH, bundle, 'enabled'];
    const isWritten = valueAt(source.manifest, switchPath) !== undefined;
    const text = `The ${bundle} bundle installs it${isWritten ? '' : `, and is part of ${plan.settings.variant}`}.`;
    return {
      kind: 'bundle',
      label: `${bundle} bundle`,
      text,
      locate: at(isWritten ? switchPath : ['spec', 'variant']),
    };
  };

  const selected = entries.find((entry) => isSelected(entry, plan.settings.values));
  if (selected && plan.bundled.has(name)) return [ofEntry(selected), ...ofDocument];
  if (plan.bundled.has(name)) {
    const text = "The platform chart installs it with the platform's values.";
    return [{ kind: 'setting', label: 'values', text, locate: at(VALUES_PATH) }, ...ofDocument];
  }
  if (plan.packages.has(name) && hasPackage(cluster, name)) {
    const text = 'No enabled bundle installs it. cozy8s adds it because other packages depend on it.';
    return [{ kind: 'repair', label: 'dependency', text }, ...ofDocument];
  }
  if (document) return ofDocument;
  if (isDisabled(name, plan.settings.values)) return [listing('disabledPackages', name)];
  const wouldBe = entries.find((entry) => isSelected({ ...entry, listed: undefined }, plan.settings.values));
  if (wouldBe || entries.length === 0) return [howToInstall(entries)];
  return [{ kind: 'not-selected', label: 'off', text: whyNotSelected(entries, plan.settings) }];
}

function howToInstall([entry]: readonly BundleEntry[]): Reason {
  const text = !entry
    ? 'No bundle installs it. To install it, declare a Package.'
    : entry.listed
      ? `The ${entry.bundle} bundle installs it only if enabledPackages lists ${entry.listed}.`
      : `It belongs to the ${entry.bundle} bundle.`;
  return { kind: 'not-selected', label: 'off', text };
}

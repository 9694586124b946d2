import { Construct } from 'constructs';
import { liftPlatform, PlatformOptions } from './lift-platform';
import { SourcedManifest } from './read';
import { kindFromDefinition } from '../catalog/application-kind';
import { CatalogData } from '../catalog/types';
import { AppState } from '../constructs/app-state';
import { Application } from '../constructs/application';
import { ApplicationForm } from '../constructs/application-resource';
import { ManifestObject } from '../constructs/manifest-object';
import { PackageOptions } from '../constructs/package';
import { Platform } from '../constructs/platform';
import { Finding, findingsOf } from '../core/diagnostic';
import { Path } from '../core/json';
import { APPLICATION_GROUP, Kinds } from '../core/kinds';
import { groupOf, idOf, isType } from '../core/manifest';
import { Application as ApplicationView, applicationOf, METADATA_PREFIX } from '../model/applications';
import { OPERATOR } from '../model/platform/operator-objects';
import { PLATFORM } from '../model/platform/settings';
import { envelopeFaults } from '../model/rules/applications';
import { metadataKeys } from '../model/rules/objects';
import { checkShape } from '../model/shape';

/** How to read objects as constructs. */
export interface LiftOptions extends PlatformOptions {
  readonly catalog: CatalogData;
  /** How `apps.cozystack.io` objects are written. By default, as HelmReleases. */
  readonly applicationForm?: ApplicationForm;
}

/**
 * Declares objects from files as constructs, so that files and programs share one implementation. Objects that have
 * no construct of their own pass through, and so does a platform that is already synthesized.
 */
export function lift(
  scope: Construct,
  objects: readonly SourcedManifest[],
  options: LiftOptions,
): Platform | undefined {
  AppState.of(scope).catalog = options.catalog;
  const find = (id: string) => objects.find(({ manifest }) => idOf(manifest) === id);
  const platformPackage = find(idOf(OPERATOR)) ? undefined : find(idOf(PLATFORM));
  const platform = platformPackage && liftPlatform(scope, platformPackage, options.catalog, options);
  const merged = new Set<string>();
  for (const [index, source] of objects.entries()) {
    const { manifest } = source;
    if (source === platformPackage) continue;
    if (
      isType(manifest, Kinds.Package) &&
      !merged.has(manifest.metadata.name) &&
      platform &&
      mergePackage(platform, source)
    ) {
      merged.add(manifest.metadata.name);
    } else if (groupOf(manifest) === APPLICATION_GROUP) {
      liftApplication(scope, String(index), source, options);
    } else {
      passThrough(scope, String(index), source, options.catalog);
    }
  }
  return platform;
}

function keep(construct: Construct, findings: Iterable<Finding>): void {
  for (const finding of findings) AppState.of(construct).inputFindings.push({ construct, finding });
}

function passThrough(scope: Construct, id: string, source: SourcedManifest, catalog: CatalogData): void {
  const { manifest } = source;
  const state = AppState.of(scope);
  const construct = new ManifestObject(scope, id, manifest, () => manifest);
  state.origins.set(construct, (finding) => source.locate(finding.path ?? []));
  if (isType(manifest, Kinds.ApplicationDefinition) && checkShape(manifest, catalog).sound) {
    const kind = kindFromDefinition(manifest);
    state.kinds.set(kind.kind, kind);
  }
}

/** A Package that the platform installs too is merged into it, so that the cluster has one writer. */
function mergePackage(platform: Platform, source: SourcedManifest): boolean {
  const { manifest } = source;
  const { name, labels, annotations } = manifest.metadata;
  const construct = platform.tryFindPackage(name);
  if (!construct) return false;
  const { findings, sound } = checkShape(manifest, platform.catalog._data);
  platform._mergePackage(name, { ...(sound?.spec as PackageOptions), labels, annotations });
  AppState.of(platform).origins.set(construct, (finding) =>
    finding.about ? undefined : source.locate(finding.path ?? []),
  );
  keep(construct, [...findings, ...metadataKeys(manifest)]);
  return true;
}

function liftApplication(scope: Construct, id: string, source: SourcedManifest, options: LiftOptions): void {
  const { manifest } = source;
  const { name, namespace = '', labels, annotations } = manifest.metadata;
  const values = manifest.spec as Record<string, unknown>;
  const construct = new Application(scope, id, {
    kind: manifest.kind,
    name,
    tenant: namespace,
    labels,
    annotations,
    values,
    form: options.applicationForm,
  });
  AppState.of(scope).origins.set(construct, ({ object, path = [] }) =>
    source.locate(object && isType(object, Kinds.HelmRelease) ? pathInApiObject(path) : path),
  );
  keep(construct, [
    ...findingsOf(manifest, envelopeFaults(applicationOf(manifest) as ApplicationView)),
    ...metadataKeys(manifest),
  ]);
}

/** Where the user wrote what a finding shows in the HelmRelease. */
function pathInApiObject(path: Path): Path {
  if (path[0] === 'spec') return ['spec', ...path.slice(2)];
  return path.map((step) =>
    typeof step === 'string' && step.startsWith(METADATA_PREFIX) ? step.slice(METADATA_PREFIX.length) : step,
  );
}

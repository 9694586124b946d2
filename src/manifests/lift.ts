import { Construct } from 'constructs';
import { liftPlatform, PlatformOptions } from './lift-platform';
import { SourcedManifest } from './read';
import { kindFromDefinition } from '../catalog/application-kind';
import { CatalogData } from '../catalog/types';
import { AppState } from '../constructs/private/app-state';
import { Application } from '../constructs/application';
import { ApplicationForm } from '../constructs/application-resource';
import { ManifestObject } from '../constructs/private/manifest-object';
import { Package, PackageOptions } from '../constructs/package';
import { Platform } from '../constructs/platform';
import { Finding, findingsOf } from '../core/diagnostic';
import { mapAt, Path } from '../core/json';
import { APPLICATION_GROUP, Kinds } from '../core/kinds';
import { annotate, groupOf, idOf, isType, Manifest } from '../core/manifest';
import { Annotations } from '../cozystack/annotations';
import { Application as ApplicationView, applicationOf, METADATA_PREFIX } from '../cozystack/applications';
import { OPERATOR } from '../cozystack/platform/operator-objects';
import { PLATFORM } from '../cozystack/platform/settings';
import { envelopeFaults } from '../model/rules/applications';
import { metadataKeys } from '../model/rules/objects';
import { checkShape } from '../model/shape';
import { waiversOf } from '../model/waivers';

/** How to read objects as constructs. */
export interface LiftOptions extends PlatformOptions {
  readonly catalog: CatalogData;
  /** How `apps.cozystack.io` objects are written. By default as HelmReleases, unless one's annotation says otherwise. */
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
  const merged = new Set<Package>();
  for (const [index, source] of objects.entries()) {
    const { manifest } = source;
    if (source === platformPackage) continue;
    const installed = isType(manifest, Kinds.Package) ? platform?.tryFindPackage(manifest.metadata.name) : undefined;
    if (platform && installed && !merged.has(installed)) {
      merged.add(installed);
      mergePackage(platform, installed, source);
    } else if (groupOf(manifest) === APPLICATION_GROUP) {
      liftApplication(scope, String(index), source, options);
    } else {
      // A second Package of one name is a duplicate, even where the first changed nothing and so is not emitted.
      void installed?.apiObject;
      passThrough(scope, String(index), source, options.catalog);
    }
  }
  return platform;
}

/** Findings about a document that its construct no longer shows. The document's own waivers apply to them. */
function keepDocumentFindings(construct: Construct, document: Manifest, findings: readonly Finding[]): void {
  const state = AppState.of(construct);
  for (const finding of findings) state.inputFindings.push({ construct, finding });
  if (findings.length > 0) state.waivers.set(construct, waiversOf(document));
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
function mergePackage(platform: Platform, construct: Package, source: SourcedManifest): void {
  const { manifest } = source;
  const { name, labels, annotations } = manifest.metadata;
  const { findings, sound } = checkShape(manifest, platform.catalog._data);
  // A faulty spec goes in whole, as raw values, so that a waiver cannot make part of it disappear.
  const spec = findings.length === 0 ? (sound?.spec as PackageOptions) : { values: mapAt(manifest, ['spec']) };
  platform._mergePackage(name, { ...spec, labels, annotations });
  AppState.of(platform).origins.set(construct, (finding) =>
    finding.about ? undefined : source.locate(finding.path ?? []),
  );
  keepDocumentFindings(construct, manifest, [...findings, ...metadataKeys(manifest)]);
}

function liftApplication(scope: Construct, id: string, source: SourcedManifest, options: LiftOptions): void {
  const { manifest } = source;
  const { name, namespace = '', labels, annotations } = manifest.metadata;
  const staysApiObject = annotations?.[Annotations.form] === ApplicationForm.API_OBJECT;
  const values = manifest.spec as Record<string, unknown>;
  const construct = new Application(scope, id, {
    kind: manifest.kind,
    name,
    tenant: namespace,
    labels,
    annotations: staysApiObject
      ? annotate(manifest, { [Annotations.form]: undefined }).metadata.annotations
      : annotations,
    values,
    form: options.applicationForm ?? (staysApiObject ? ApplicationForm.API_OBJECT : undefined),
  });
  AppState.of(scope).origins.set(construct, ({ object, path = [] }) =>
    source.locate(object && isType(object, Kinds.HelmRelease) ? pathInApiObject(path) : path),
  );
  keepDocumentFindings(construct, manifest, [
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

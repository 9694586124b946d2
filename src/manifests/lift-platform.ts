import { Construct } from 'constructs';
import { SourcedManifest } from './read';
import { PLATFORM_PACKAGE } from '../catalog/conventions';
import { CatalogData } from '../catalog/types';
import { AppState } from '../constructs/private/app-state';
import { Catalog } from '../constructs/catalog';
import { Platform } from '../constructs/platform';
import { PlatformMode, PlatformVariant } from '../constructs/platform-props';
import { Fault, Finding, findingsOf, Location } from '../core/diagnostic';
import { JsonMap, listAt, mapAt, Path, valueAt } from '../core/json';
import { idOf, Manifest } from '../core/manifest';
import { Annotations } from '../cozystack/annotations';
import { INSTALLER } from '../cozystack/platform/installer';
import { PLATFORM, VALUES_PATH } from '../cozystack/platform/settings';
import { metadataKeys } from '../model/rules/objects';
import { unknownComponent } from '../model/rules/packages';
import { checkShape } from '../model/shape';
import { waiverFault, waiversOf } from '../model/waivers';

/** What a platform takes that its Package does not hold. */
export interface PlatformOptions {
  readonly mode?: PlatformMode;
  /** The values of upstream's installer chart. */
  readonly installer?: { readonly value: JsonMap; locate(path: Path): Location };
  /** The cluster's CA certificate, in PEM. */
  readonly clusterCa?: string;
}

/** Declares the platform that a platform Package describes. */
export function liftPlatform(
  scope: Construct,
  source: SourcedManifest,
  catalog: CatalogData,
  options: PlatformOptions,
): Platform {
  const { manifest } = source;
  const variant = valueAt(manifest, ['spec', 'variant']);
  const platform = new Platform(scope, 'Platform', {
    variant: ((typeof variant === 'string' && variant) || PlatformVariant.DEFAULT) as PlatformVariant,
    mode: options.mode,
    catalog: Catalog._of(catalog),
    installer: { values: options.installer?.value },
    clusterCa: options.clusterCa,
    values: (valueAt(manifest, VALUES_PATH) ?? undefined) as JsonMap | undefined,
  });
  if (platform.mode === PlatformMode.MANAGED) {
    const { metadata } = platform.findObject(PLATFORM.kind, PLATFORM_PACKAGE);
    for (const [key, value] of Object.entries(manifest.metadata.labels ?? {})) metadata.addLabel(key, value);
    for (const [key, value] of Object.entries(manifest.metadata.annotations ?? {})) metadata.addAnnotation(key, value);
  }

  const state = AppState.of(scope);
  state.waivers.set(platform, waiversOf(manifest));
  state.origins.set(platform, (finding) =>
    finding.object === INSTALLER && options.installer
      ? options.installer.locate(finding.path ?? [])
      : source.locate(pathInPackage(finding, manifest)),
  );
  const findings = [
    ...checkShape(manifest, catalog).findings,
    ...metadataKeys(manifest),
    ...findingsOf(manifest, packageFaults(manifest, catalog)),
  ];
  for (const finding of findings) state.inputFindings.push({ construct: platform, finding });
  return platform;
}

/** What the Package says beside the platform's values. None of it reaches the output, so it is checked here. */
function* packageFaults(manifest: Manifest, catalog: CatalogData): Iterable<Fault> {
  const components = mapAt(manifest, ['spec', 'components']);
  for (const name of Object.keys(components).filter((each) => each !== 'platform')) {
    yield unknownComponent(PLATFORM_PACKAGE, name, ['platform'], catalog);
  }
  if (valueAt(components, ['platform', 'enabled']) === false) {
    const message = 'the component platform is disabled, which would uninstall every PackageSource';
    yield {
      code: 'invalid-value',
      path: ['spec', 'components', 'platform', 'enabled'],
      message,
      next: 'Remove the setting.',
    };
  }
  for (const waiver of waiversOf(manifest)) {
    const fault = waiverFault(waiver);
    if (fault) yield { ...fault, path: ['metadata', 'annotations', Annotations.waiverPrefix + waiver.code] };
  }
}

/** A finding about a package points at the line that enables or disables it, where there is one. */
function pathInPackage({ object, about, path = [] }: Finding, manifest: Manifest): Path {
  if (object && idOf(object) === idOf(PLATFORM)) return path;
  const mentions = [
    ['disabledPackages', about],
    ['enabledPackages', object?.metadata.name],
  ] as const;
  for (const [list, name] of mentions) {
    const at = [...VALUES_PATH, 'bundles', list];
    const index = listAt(manifest, at).indexOf(name);
    if (index >= 0) return [...at, index];
  }
  return [];
}

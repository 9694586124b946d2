import type { PackageSourceSpec, PackageSpec } from '../../imports/cozystack.io';
import { DEFAULT_VARIANT } from '../catalog/conventions';
import { own } from '../core/json';
import { Manifest } from '../core/manifest';

export type PackageManifest = Manifest<PackageSpec>;
export type SourceManifest = Manifest<PackageSourceSpec>;
export type Variant = NonNullable<PackageSourceSpec['variants']>[number];
export type Component = NonNullable<Variant['components']>[number];

/** A Package with the PackageSource of the same name, and the variant that it chooses there. */
export interface Installation {
  readonly name: string;
  readonly package: PackageManifest;
  readonly source: SourceManifest;
  readonly variant: Variant;
}

/** The name of the variant that a Package chooses. */
export function chosenVariant(object: PackageManifest): string {
  return object.spec?.variant || DEFAULT_VARIANT;
}

/** A variant of a PackageSource. */
export function findVariant(source: PackageSourceSpec | undefined, name: string): Variant | undefined {
  return source?.variants?.find((variant) => variant.name === name);
}

/** The components that become releases: those with `install` that the Package does not disable. */
export function activeComponents(installation: Installation): Component[] {
  const settings = installation.package.spec?.components;
  return (installation.variant.components ?? []).filter(
    (component) => component.install && own(settings, component.name)?.enabled !== false,
  );
}

/** The packages that an installation waits for, in order. */
export function dependenciesOf(installation: Installation): string[] {
  const ignored = installation.package.spec?.ignoreDependencies ?? [];
  return (installation.variant.dependsOn ?? []).filter((name) => !ignored.includes(name));
}

/** The name and namespace of a component's HelmRelease. */
export function releaseOf(component: Component): { name: string; namespace: string } {
  return { name: component.install?.releaseName || component.name, namespace: component.install?.namespace ?? '' };
}

/** The last segment of a path: a chart's folder, or a library's default name. */
export function lastSegment(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** The paths of a variant's libraries, by the names that its components use. */
export function librariesOf(variant: Variant): Map<string, string> {
  return new Map((variant.libraries ?? []).map(({ name, path }) => [name || lastSegment(path), path]));
}

import { error, warning } from './definition';

/** Faults of Packages, PackageSources and their releases. */
export const PACKAGE_CODES = {
  'unknown-package': error('A package name matches no PackageSource.'),
  'unknown-variant': error('The platform or a Package names a variant that does not exist.'),
  'unknown-component': error("A component name matches no component of the package's variant."),
  'unknown-library': error('A component names a library that its variant does not declare.'),
  'invalid-component': error(
    "A PackageSource has a component or a variant that Cozystack's operator would skip or fail to install.",
  ),
  'component-not-installed': error(
    'A Package sets values for a component that has no `install`, so the values have no effect.',
  ),
  'missing-dependency': error('A package depends on a package that is not installed, so it would never become ready.'),
  'disabled-dependency': error(
    'A component depends on a disabled component of the same package, so it would never become ready.',
  ),
  'dependency-cycle': error(
    'The dependencies between packages, components, HelmReleases or Kustomizations form a cycle.',
  ),
  'dependency-not-declared': warning(
    "`expand` cannot list some releases, because a package's PackageSource or one of its dependencies is not in the input.",
  ),
  'artifact-collision': error('Two components would get the same artifact name.'),
  'release-collision': error(
    'Two packages, applications or other objects would write the same HelmRelease or HelmChart.',
  ),
  'nested-release-name': warning(
    "An application's name is so long that a HelmRelease inside its chart gets a name too long for Flux.",
  ),
  'shared-helm-chart': warning(
    'Two HelmReleases would share one HelmChart object. Deleting either release deletes the HelmChart.',
  ),
  'values-file-replaces-defaults': warning(
    "A component's `valuesFiles` does not begin with `values.yaml`, so the chart's default values are lost.",
  ),
  'two-writers': warning("You declared a Package that Cozystack's platform chart also writes."),
  'chart-sets-key': error("In managed mode, you set a key of a Package that Cozystack's platform chart also sets."),
};

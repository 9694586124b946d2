import { error, warning } from './definition';

/** Faults of Packages, PackageSources and their releases. */
export const PACKAGE_CODES = {
  'unknown-package': error('No PackageSource has this name.'),
  'unknown-variant': error('The platform or the PackageSource has no such variant.'),
  'unknown-component': error('The variant has no such component.'),
  'unknown-library': error('A component names a library that its variant does not declare.'),
  'invalid-component': error('A component or a variant is one that the operator skips or cannot install.'),
  'component-not-installed': error('Values are given to a component that has no `install`, so nothing reads them.'),
  'missing-dependency': error('A package needs one that is not installed, and would wait for ever.'),
  'disabled-dependency': error('A component needs a sibling that is disabled, and would wait for ever.'),
  'dependency-cycle': error('Packages, components, releases or Kustomizations wait for each other.'),
  'dependency-not-declared': warning('`expand` cannot list the releases of a package that is outside the input.'),
  'artifact-collision': error('Two components give the same artifact name.'),
  'release-collision': error('Two owners would write the same HelmRelease, or the same HelmChart.'),
  'nested-release-name': warning("An application's name makes that of a HelmRelease in its chart too long for Flux."),
  'shared-helm-chart': warning(
    'Two releases of the same chart would share one HelmChart, which goes when either does.',
  ),
  'values-file-replaces-defaults': warning(
    "`valuesFiles` does not begin with `values.yaml`, so the chart's defaults go.",
  ),
  'two-writers': warning('The platform chart writes this Package too.'),
  'chart-sets-key': error('In managed mode a change to a Package sets a key that the platform chart sets too.'),
};

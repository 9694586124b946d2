import { addressFaults } from './addresses';
import { mirrorFaults } from './mirrors';
import type { PackageSpec } from '../../../../imports/cozystack.io';
import { knowsPlatformChart } from '../../../catalog/kept-charts';
import { BundleEntry } from '../../../catalog/types';
import { Fault, Finding, findingsOf } from '../../../core/diagnostic';
import { mapAt, own, Path, valueAt } from '../../../core/json';
import { Kinds } from '../../../core/kinds';
import { identity } from '../../../core/manifest';
import { show, showType } from '../../../core/sensitive';
import { didYouMean } from '../../../core/suggest';
import { parseYaml } from '../../../core/yaml-reader';
import { bundleEntries, bundleVariants, isBundleOn, isDisabled, isSelected } from '../bundles';
import { issuesWildcard } from '../cluster-values';
import { GPU_OPERATOR } from '../component-values';
import { PlatformPlan } from '../plan';
import { PLATFORM, PlatformSettings, VALUES_PATH } from '../settings';
import { valuesMissingIn } from '../values';

const EXPOSABLE_SERVICES = ['api', 'dashboard', 'vm-exportproxy', 'cdi-uploadproxy', 'linstor-gui'];

/** A certificate as Go's `encoding/pem` finds it. It passes over any other text. */
const PEM_CERTIFICATE = /^-----BEGIN CERTIFICATE-----[ \t\r]*\n[A-Za-z\d+/=\s]+^-----END CERTIFICATE-----[ \t]*$/gm;

/** The platform's values mean what the user will expect them to mean. */
export function platformValueRules(
  settings: PlatformSettings,
  packages: ReadonlyMap<string, PackageSpec>,
  mode: 'expanded' | 'managed' = 'expanded',
): Finding[] {
  const { catalog } = settings;
  if (!knowsPlatformChart(catalog)) return [];
  const missing = valuesMissingIn(catalog);
  if (missing.length > 0) {
    const message = `the platform's values are checked only by their keys and types, because the chart of Cozystack ${catalog.version} has no ${missing.join(', ')}`;
    const next = 'Check the addresses and the certificate settings yourself, or upgrade cdk8s-cozystack.';
    return findingsOf(
      PLATFORM,
      [{ code: 'values-unchecked', message, next }, ...selectionFaults(settings)],
      VALUES_PATH,
    );
  }
  const faults = [
    ...bundleFaults(settings),
    ...selectionFaults(settings),
    ...addressFaults(settings, packages),
    ...certificateFaults(settings),
    ...mirrorFaults(settings.values.registries),
    ...otherFaults(settings, packages),
    ...(mode === 'expanded' ? clusterCaFaults(settings) : []),
  ];
  return findingsOf(PLATFORM, faults, VALUES_PATH);
}

/** A Package in a file names its variant as a matter of course, and `default` can undo what the platform chose. */
export function overriddenVariants({ settings, packages }: PlatformPlan): Finding[] {
  return [...bundleVariants(settings)]
    .filter(([name, variant]) => packages.get(name)?.variant !== variant)
    .map(([name, variant]) => ({
      code: 'variant-overridden',
      object: identity(Kinds.Package, name),
      message: `${name} is given the variant ${packages.get(name)?.variant}, where the platform's settings call for ${variant}`,
      next: 'Remove the variant from the Package, unless the override is deliberate.',
    }));
}

function* bundleFaults({ values, preset, variant }: PlatformSettings): Iterable<Fault> {
  const { bundles } = values;
  if (bundles.iaas.enabled && bundles.system.variant === 'isp-hosted') {
    const message = 'the iaas bundle cannot run on the system variant isp-hosted';
    yield {
      code: 'bundle-conflict',
      path: ['bundles', 'iaas', 'enabled'],
      message,
      next: 'Set bundles.iaas.enabled to false, or use isp-full or isp-full-generic.',
    };
  }
  const off = Object.keys(bundles).filter(
    (bundle) => !isBundleOn(bundle, values) && valueAt(preset, ['bundles', bundle, 'enabled']),
  );
  const left = [...off.map((bundle) => `the ${bundle} bundle`), ...(bundles.disabledPackages ?? [])];
  if (left.length > 0) {
    yield {
      code: 'packages-stay-installed',
      path: off.length > 0 ? ['bundles', off[0], 'enabled'] : ['bundles', 'disabledPackages'],
      message: `disabling does not uninstall: a cluster that already runs ${left.join(', ')} keeps running ${left.length > 1 ? 'them' : 'it'}`,
      next: 'On a live cluster, delete those Packages afterwards. A new cluster needs nothing.',
    };
  }
  if (values.migrations.image?.trim() === '') {
    const next = "Give an image reference, or remove the key to use the release's own.";
    yield { code: 'invalid-value', path: ['migrations', 'image'], message: 'migrations.image is empty', next };
  }
  if (!values.migrations.enabled) {
    const message = `migrations are off (variant ${variant}), so an upgrade of Cozystack would skip them`;
    yield {
      code: 'migrations-off',
      path: ['migrations', 'enabled'],
      message,
      next: 'Set migrations.enabled before you upgrade.',
    };
  }
}

function* selectionFaults(settings: PlatformSettings): Iterable<Fault> {
  const { catalog, values, given } = settings;
  const installed = bundleVariants(settings);
  for (const list of ['enabledPackages', 'disabledPackages'] as const) {
    // What a preset lists is upstream's affair.
    for (const [index, name] of ((mapAt(given, ['bundles'])[list] ?? []) as string[]).entries()) {
      const fault = (code: Fault['code'], message: string, next: string): Fault => ({
        code,
        path: ['bundles', list, index],
        message: `${list} lists ${name}, ${message}`,
        next,
      });
      const entries = () => bundleEntries(catalog).filter((entry) => entry.package === name);
      if (!own(catalog.sources, name)) {
        yield fault(
          'unknown-package',
          `which Cozystack ${catalog.version} does not have`,
          didYouMean(name, Object.keys(catalog.sources)),
        );
      } else if (list === 'disabledPackages' || installed.has(name)) {
        continue;
      } else if (entries().length === 0) {
        yield fault(
          'package-not-optional',
          'which no bundle installs',
          'Use platform.addPackage(), or declare a Package of that name.',
        );
      } else {
        yield fault(
          'no-effect',
          'but it is not installed',
          isDisabled(name, values)
            ? 'disabledPackages lists it too, and takes precedence.'
            : whyNotSelected(entries(), settings),
        );
      }
    }
  }
}

/** Why the bundles that offer a package do not install it, as a sentence. */
export function whyNotSelected(entries: readonly BundleEntry[], { values }: PlatformSettings): string {
  const [entry] = entries;
  if (!isBundleOn(entry.bundle, values)) return `It needs the ${entry.bundle} bundle.`;
  if (entries.some((each) => isSelected(each, values))) return 'The platform chart leaves it out with these values.';
  if (entry.oidc) return 'It is installed only if authentication.oidc.enabled is true.';
  if (entry.proxyProtocol) return 'It is installed only if publishing.proxyProtocol is true.';
  if (entry.listed && isSelected({ ...entry, listed: undefined }, values)) return `List ${entry.listed} instead.`;
  return `It is not part of the system variant ${values.bundles.system.variant}.`;
}

function* certificateFaults(settings: PlatformSettings): Iterable<Fault> {
  const { solver, dns01, wildcard, wildcardSecretName } = settings.values.publishing.certificates;
  const at = (...path: Path) => ['publishing', 'certificates', ...path];
  const provider = String(dns01?.provider);
  const needed = own({ route53: 'region', rfc2136: 'nameserver' }, provider);
  if (solver === 'dns01' && needed && !valueAt(dns01, [provider, needed])) {
    const message = `the dns01 provider ${provider} has no ${needed}`;
    yield {
      code: 'certificate-settings',
      path: at('dns01', provider, needed),
      message,
      next: `Set publishing.certificates.dns01.${provider}.${needed}.`,
    };
  }
  if (wildcard && !issuesWildcard(settings)) {
    const reason = wildcardSecretName
      ? 'wildcardSecretName is given'
      : solver === 'dns01'
        ? 'the gateway is on'
        : `the solver is ${solver}, not dns01`;
    yield {
      code: 'no-effect',
      path: at('wildcard'),
      message: `publishing.certificates.wildcard issues no certificate, because ${reason}`,
      next: 'Remove it.',
    };
  }
}

function* otherFaults(
  { values, given }: PlatformSettings,
  packages: ReadonlyMap<string, PackageSpec>,
): Iterable<Fault> {
  for (const [key, ratio] of Object.entries(values.resources)) {
    // The chart turns a fraction in quotes into 0 for KubeVirt.
    const isUsable = typeof ratio === 'number' || (typeof ratio === 'string' && /^\d+$/.test(ratio));
    if (!key.endsWith('Ratio') || (isUsable && Number(ratio) > 0)) continue;
    yield {
      code: 'invalid-value',
      path: ['resources', key],
      message: `resources.${key} is ${show(ratio)}`,
      next: 'It must be a number above zero, without quotes: limits are divided by it.',
    };
  }
  for (const [index, service] of (values.publishing.exposedServices ?? []).entries()) {
    if (EXPOSABLE_SERVICES.includes(service)) continue;
    const message = `none of Cozystack's charts exposes a service named ${service}`;
    yield {
      code: 'no-effect',
      path: ['publishing', 'exposedServices', index],
      message,
      next: didYouMean(service, EXPOSABLE_SERVICES),
    };
  }
  const constraints = values.scheduling.globalAppTopologySpreadConstraints;
  const parsed = typeof constraints === 'string' ? parseYaml(constraints, '').documents[0]?.value : undefined;
  if (constraints && !Array.isArray(valueAt(parsed, ['topologySpreadConstraints']))) {
    yield {
      code: 'no-effect',
      path: ['scheduling', 'globalAppTopologySpreadConstraints'],
      message: `scheduling.globalAppTopologySpreadConstraints is ${showType(constraints)} that the application charts cannot use`,
      next: 'Give it as text: YAML with a list under the top-level key topologySpreadConstraints.',
    };
  }
  if (Object.keys(mapAt(given, ['gpu'])).length > 0 && !packages.has(GPU_OPERATOR)) {
    yield {
      code: 'no-effect',
      path: ['gpu'],
      message: 'the gpu settings have no effect, because the GPU operator is off',
      next: `List ${GPU_OPERATOR} in enabledPackages.`,
    };
  }
}

function* clusterCaFaults({ values, clusterCa }: PlatformSettings): Iterable<Fault> {
  const fault = (message: string): Fault => ({
    code: 'cluster-ca-required',
    path: ['authentication', 'oidc', 'enabled'],
    message,
    next: 'Pass ca.crt of the ConfigMap kube-system/kube-root-ca.crt with --cluster-ca, or as the prop clusterCa.',
  });
  if (clusterCa === undefined) {
    if (values.authentication.oidc.enabled)
      yield fault("OIDC is on, and tenants' kubeconfigs need the cluster's CA, which cannot be looked up offline");
  } else if (clusterCa.includes('PRIVATE KEY'))
    yield fault('the cluster CA holds a private key, which every tenant could then read');
  else if (!clusterCa.includes('-----BEGIN CERTIFICATE-----')) yield fault('the cluster CA is not a PEM certificate');
  else if (clusterCa.replace(PEM_CERTIFICATE, '').includes('CERTIFICATE-----'))
    yield fault('the cluster CA is indented, cut off or on one line, so that no client could read it');
}

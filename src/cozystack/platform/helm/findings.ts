import { migrationHook, renderInstaller, renderPlatform } from './core-charts';
import { ASSUMED_APIS } from './run-chart';
import { PACKAGES_SOURCE } from '../../../catalog/conventions';
import { TEMPLATE_COMMENT } from '../../../catalog/importer/stock';
import { chartForHelm } from '../../../catalog/kept-charts';
import { CatalogData } from '../../../catalog/types';
import { unique } from '../../../core/collections';
import { Fault } from '../../../core/diagnostic';
import { FileMap } from '../../../core/file-tree';
import { formatPath, JsonMap, Path, sameJson, withValueAt } from '../../../core/json';
import { isFluxSource } from '../../../core/kinds';
import { describe, Manifest } from '../../../core/manifest';
import { listed } from '../../../core/wording';
import { isHelmHook } from '../../../object-kinds';
import { argumentsOfCalls } from '../../../tools/replace-function';
import { keysBeyond } from '../chart-vocabulary';
import { installerSchema, InstallerSettings } from '../installer';
import { PlatformSettings } from '../settings';
import { PackagesSource } from '../source-ref';
import { platformSchema } from '../values';

/** The hook that labels the namespace. The output has the namespace itself, with those labels. */
const NAMESPACE_LABELER = 'cozy-system-labeler';

/** The lookups that are answered, or for which finding nothing is right: the legacy settings and a guard. */
const KNOWN_LOOKUPS =
  /"(?:kube-root-ca\.crt|cozystack-version|cozystack|cozystack\.ouroboros)"$|^\$apiVersion \$kind \$namespace \$name$/;

const STATE_OF_CLUSTER = /\.Release\.(?:IsUpgrade|IsInstall|Revision)\b|\.Capabilities\.KubeVersion\b/g;

const GENERATORS = [
  ...'randAlphaNum randAlpha randNumeric randAscii randBytes randInt uuidv4 now htpasswd bcrypt'.split(' '),
  ...'genPrivateKey genCA genSelfSignedCert genSignedCert'.split(' '),
];

/** What is wrong with, or unsure about, Helm's render of the platform chart. */
export function* platformChartFaults(
  settings: PlatformSettings,
  mode: 'expanded' | 'managed',
  source?: PackagesSource,
): Iterable<Fault> {
  const { catalog, given } = settings;
  const label = `the platform chart of Cozystack ${catalog.version}`;
  const render = (values: JsonMap) => renderPlatform({ ...settings, given: values }, source);
  const { refusal, hooks, migration, objects } = render(given);
  if (refusal !== undefined) return yield refused(label, refusal);
  const outputOf = (values: JsonMap) => {
    const { packages, ...others } = render(values);
    return { ...others, packages: [...packages.values()] };
  };
  yield* idleKeys(label, given, keysBeyond(platformSchema(catalog), given), outputOf);
  const files = chartForHelm(catalog.platform) as FileMap;
  if (mode === 'managed') {
    yield* unpredictable(label, files, 'On the cluster, the chart may create other objects than cozy8s predicts.');
    return;
  }
  const next =
    "Use managed mode, where the chart runs on the cluster. Or check that the output doesn't need it, and waive this finding.";
  yield* unpredictable(label, files, next);
  // The migration Job runs as the operator's account, so it needs none of the hook's own.
  const isMigrations = ({ kind, metadata }: Manifest) =>
    metadata.name === migration?.metadata.name && /^(?:Job|ServiceAccount|(?:Cluster)?Role(?:Binding)?)$/.test(kind);
  if (settings.values.migrations.targetVersion !== undefined && !migrationHook(settings)) {
    const message = `${label} has migrations, but no hook with the variable CURRENT_VERSION, so the output would not run them`;
    yield { code: 'hook-left-out', path: ['migrations'], message, next };
  }
  if (!objects.some((each) => isFluxSource(each) && each.metadata.name === PACKAGES_SOURCE)) {
    const message = `${label} renders no source ${PACKAGES_SOURCE}, which expanded mode holds back until the migrations have run`;
    yield {
      code: 'managed-mode-only',
      message,
      next: "Use managed mode: --mode managed, or the Platform's prop mode.",
    };
  }
  yield* hooksLeftOut(
    label,
    hooks.filter((each) => !isMigrations(each)),
    next,
  );
}

/** The same for the installer chart. */
export function* installerChartFaults(installer: InstallerSettings, catalog: CatalogData): Iterable<Fault> {
  const label = `the installer chart of Cozystack ${catalog.version}`;
  const { objects, refusal } = renderInstaller(installer, catalog);
  if (refusal !== undefined) return yield refused(label, refusal);
  const { given, operator } = installer;
  const beyond = keysBeyond(installerSchema(catalog), given);
  yield* idleKeys(label, { ...given, cozystackOperator: operator }, beyond, (values) =>
    renderInstaller({ ...installer, given: values, operator: values.cozystackOperator as typeof operator }, catalog),
  );
  const next = 'Check that the output does not need it, or declare what it needs, and waive this finding.';
  yield* unpredictable(label, chartForHelm(catalog.installer) as FileMap, next);
  const hooks = objects.filter((each) => isHelmHook(each) && each.metadata.name !== NAMESPACE_LABELER);
  yield* hooksLeftOut(label, hooks, next);
}

function refused(label: string, refusal: string): Fault {
  return { code: 'platform-refused', message: `${label} fails: ${refusal}`, next: 'If it names values, change those.' };
}

/** A key that the defaults lack is taken because the chart has the word somewhere. Only a render shows that it is read. */
function* idleKeys(
  label: string,
  given: JsonMap,
  paths: readonly Path[],
  outputOf: (values: JsonMap) => unknown,
): Iterable<Fault> {
  for (const path of paths) {
    const without = JSON.parse(JSON.stringify(withValueAt(given, path, undefined)));
    if (!sameJson(outputOf(given), outputOf(without))) continue;
    const message = `${formatPath(path)} is not among the defaults of ${label}, and changes nothing that it renders`;
    yield { code: 'no-effect', path, message, next: 'Check the spelling and the place of the key, or remove it.' };
  }
}

function* hooksLeftOut(label: string, hooks: readonly Manifest[], next: string): Iterable<Fault> {
  const delivering = hooks.filter(({ metadata }) =>
    /install|upgrade/.test(metadata.annotations?.['helm.sh/hook'] ?? ''),
  );
  if (delivering.length === 0) return;
  const message = `${label} has a Helm hook that the output leaves out: ${listed(delivering.map(describe), 3)}`;
  yield { code: 'hook-left-out', message, next };
}

function* unpredictable(label: string, files: FileMap, next: string): Iterable<Fault> {
  const templates = [...files].flatMap(([name, content]) => (name.startsWith('templates/') ? content.toString() : []));
  const apis = templates.flatMap((text) => Array.from(text.matchAll(/APIVersions\.Has +"([^"]+)"/g), ([, api]) => api));
  const calls = unique([
    ...argumentsOfCalls(files, 'lookup').flatMap((args) => (KNOWN_LOOKUPS.test(args) ? [] : `lookup ${args}`)),
    ...apis.flatMap((api) => (ASSUMED_APIS.includes(api) ? [] : `APIVersions.Has "${api}"`)),
    ...templates.flatMap((text) => text.replace(TEMPLATE_COMMENT, '').match(STATE_OF_CLUSTER) ?? []),
    ...GENERATORS.filter((name) => argumentsOfCalls(files, name).length > 0),
  ]);
  if (calls.length === 0) return;
  const message = `${label} uses ${listed(calls, 3)}, whose result on the cluster cannot be known offline`;
  yield { code: 'chart-reads-cluster', message, next };
}

import { widenedFor } from './chart-vocabulary';
import { DEFAULT_API_PORT, parseEndpoint } from './endpoint';
import { PlatformSettings } from './settings';
import { operatorSource, PackagesSource, sourceKindOf } from './source-ref';
import { chartForHelm } from '../../catalog/kept-charts';
import { CatalogData } from '../../catalog/types';
import { Finding, findingsOf } from '../../core/diagnostic';
import { compact, JsonMap, mapAt, mapValues } from '../../core/json';
import { identity } from '../../core/manifest';
import { overlay } from '../../core/merge';
import { Schema, schemaFromDefaults } from '../../core/schema';
import { checkSchema } from '../../core/schema-check';

/** Stands for the installer's values in findings. They are no object of the cluster. */
export const INSTALLER = identity({ apiVersion: 'cozy8s/v1', kind: 'InstallerValues' }, 'installer');

/** The installer's variant for each system variant. */
export const INSTALLER_VARIANTS: Readonly<Record<string, string>> = {
  'isp-full': 'talos',
  'isp-full-generic': 'generic',
  'isp-hosted': 'hosted',
};

/** The installer chart's `cozystackOperator` values. */
export interface OperatorValues {
  readonly variant: string;
  readonly image: string;
  readonly platformVersion?: string;
  readonly disableTelemetry?: boolean;
  readonly platformSourceUrl: string;
  readonly platformSourceRef?: string;
  readonly platformSourceSecret?: string;
  readonly helmReleaseInterval?: string;
  readonly helmReleaseRetryInterval?: string;
  readonly helmReleaseInstallTimeout?: string;
  readonly helmReleaseUpgradeTimeout?: string;
  readonly helmReleaseMaxHistory?: string | number;
}

/** The installer's values, after its defaults and after what the platform's values imply. */
export interface InstallerSettings {
  /** What the user set, less anything faulty. */
  readonly given: JsonMap;
  readonly operator: OperatorValues;
  /** How pods on the host network reach the API server. Absent where the kubelet's own address serves. */
  readonly apiServer?: { readonly host: string; readonly port: string };
  readonly source: PackagesSource;
  readonly findings: readonly Finding[];
}

const REFINEMENTS: Readonly<Record<string, Schema>> = {
  variant: { type: 'string', enum: Object.values(INSTALLER_VARIANTS) },
  helmReleaseMaxHistory: { type: 'int-or-string' },
  apiServerPort: { type: 'int-or-string' },
};

/** The shape of the installer's values in one release. */
export function installerSchema(catalog: CatalogData): Schema {
  // The chart reads this value although its defaults lack it.
  const defaults = overlay(catalog.installer.defaults, { cozystackOperator: { disableTelemetry: false } });
  const refine = (schema: Schema): Schema => ({
    ...schema,
    properties: schema.properties && mapValues(schema.properties, (inner, key) => REFINEMENTS[key] ?? refine(inner)),
  });
  return refine(schemaFromDefaults(defaults));
}

/** One choice of variant sets the installer's variant and API address too, unless the user gives them. */
export function resolveInstaller(values: unknown, platform: PlatformSettings): InstallerSettings {
  const { catalog } = platform;
  const subject = `the installer of Cozystack ${catalog.version}`;
  const schema = widenedFor(installerSchema(catalog), values, chartForHelm(catalog.installer));
  const { faults, sound } = checkSchema(values, schema, { subject, nullIsAbsent: true });
  const given = (sound ?? {}) as JsonMap;
  const givenOperator = mapAt(given, ['cozystackOperator']);
  const implied = {
    variant: INSTALLER_VARIANTS[platform.values.bundles.system.variant],
    // The default ref is the digest of an OCI artifact, which means nothing to Git.
    platformSourceRef:
      sourceKindOf(String(givenOperator.platformSourceUrl)) === 'GitRepository' ? `tag=${catalog.version}` : undefined,
  };
  const operator = overlay(
    mapAt(catalog.installer.defaults, ['cozystackOperator']),
    implied,
    givenOperator,
  ) as unknown as OperatorValues;
  return compact({
    given,
    operator,
    apiServer: apiServerOf(operator.variant, mapAt(given, ['cozystack']), platform),
    source: operatorSource(operator.platformSourceUrl, operator.platformSourceRef, operator.platformSourceSecret),
    findings: findingsOf(INSTALLER, faults),
  });
}

function apiServerOf(variant: string, given: JsonMap, platform: PlatformSettings): InstallerSettings['apiServer'] {
  // KubePrism, which Talos runs on every node.
  if (variant === 'talos') return { host: 'localhost', port: '7445' };
  if (variant !== 'generic') return undefined;
  // The endpoint's port belongs to the endpoint's host, so a host of the user's own does not take it.
  const endpoint = given.apiServerHost ? undefined : parseEndpoint(platform.values.publishing.apiServerEndpoint);
  return {
    host: String(given.apiServerHost || endpoint?.host || ''),
    port: String(given.apiServerPort ?? endpoint?.port ?? DEFAULT_API_PORT),
  };
}

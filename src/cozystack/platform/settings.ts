import { widenedFor } from './chart-vocabulary';
import { platformSchema, PlatformValues, VALUE_MAPS } from './values';
import { DEFAULT_VARIANT, PLATFORM_PACKAGE } from '../../catalog/conventions';
import { chartForHelm } from '../../catalog/kept-charts';
import { CatalogData } from '../../catalog/types';
import { Finding, findingsOf } from '../../core/diagnostic';
import { JsonMap, own, Path } from '../../core/json';
import { Kinds } from '../../core/kinds';
import { identity } from '../../core/manifest';
import { coalesce, overlay } from '../../core/merge';
import { checkSchema } from '../../core/schema-check';
import { didYouMean, nearest } from '../../core/suggest';

/** The platform Package. Findings about the platform's values name it in both modes. */
export const PLATFORM = identity(Kinds.Package, PLATFORM_PACKAGE);

/** Where the platform Package holds the values. */
export const VALUES_PATH = ['spec', 'components', 'platform', 'values'] as const;

/** What the user says about the platform. */
export interface PlatformInput {
  readonly catalog: CatalogData;
  readonly variant: string;
  readonly values: unknown;
  /** The cluster's CA certificate, in PEM. */
  readonly clusterCa?: string;
}

/** The platform's values as its chart would see them. */
export interface PlatformSettings {
  readonly catalog: CatalogData;
  readonly variant: string;
  /** What the user set, less anything faulty. */
  readonly given: JsonMap;
  /** The chart's defaults with the variant's preset. */
  readonly preset: JsonMap;
  readonly values: PlatformValues;
  readonly clusterCa?: string;
  /** What was left out as faulty, so that the rest can still be checked in the same run. */
  readonly findings: readonly Finding[];
}

const RETIRED_KEYS: Readonly<Record<string, string>> = {
  'publishing.certificates.issuerType':
    'It was replaced by publishing.certificates.solver and publishing.certificates.issuerName.',
};

/** Lays the user's values over the variant's preset and the chart's defaults. */
export function resolveSettings({ catalog, variant: wanted, values, clusterCa }: PlatformInput): PlatformSettings {
  const { variants, defaults } = catalog.platform;
  const findings: Finding[] = [];
  const variant = own(variants, wanted) ? wanted : (nearest(String(wanted), Object.keys(variants)) ?? DEFAULT_VARIANT);
  if (variant !== wanted) {
    const [message, next] = [
      `the platform has no variant ${wanted}`,
      didYouMean(String(wanted), Object.keys(variants)),
    ];
    findings.push({ code: 'unknown-variant', object: PLATFORM, path: ['spec', 'variant'], message, next });
  }
  const schema = widenedFor(platformSchema(catalog), values, chartForHelm(catalog.platform));
  const { faults, sound } = checkSchema(values, schema, {
    subject: `the platform of Cozystack ${catalog.version}`,
    advise: (path: Path) => own(RETIRED_KEYS, path.join('.')),
  });
  const given = (sound ?? {}) as JsonMap;
  const preset = overlay(defaults, variants[variant]);
  return {
    catalog,
    variant,
    given,
    preset,
    values: overlay(VALUE_MAPS, coalesce(preset, given)) as unknown as PlatformValues,
    clusterCa,
    findings: [...findings, ...findingsOf(PLATFORM, faults, VALUES_PATH)],
  };
}

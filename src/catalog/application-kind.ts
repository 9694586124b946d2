import { Labels } from './conventions';
import { ApplicationKind } from './types';
import type { ApplicationDefinitionSpec } from '../../imports/cozystack.io';
import { compact, unlessEmpty } from '../core/json';
import { Manifest } from '../core/manifest';
import { schemaFromOpenApi } from '../core/schema';

/** The annotations of an ApplicationDefinition that tune its releases. */
export const DefinitionAnnotations = {
  installTimeout: 'release.cozystack.io/helm-install-timeout',
  upgradeTimeout: 'release.cozystack.io/helm-upgrade-timeout',
  disableWait: 'release.cozystack.io/helm-install-disable-wait',
} as const;

/** The kind that an ApplicationDefinition declares. Throws where its schema is not JSON. */
export function kindFromDefinition(definition: Manifest, keepDescriptions = false): ApplicationKind {
  const { application, release } = definition.spec as ApplicationDefinitionSpec;
  const annotations = definition.metadata.annotations ?? {};
  const installTimeout = annotations[DefinitionAnnotations.installTimeout] || undefined;
  const declared = JSON.parse(application.openAPISchema || '{"type":"object"}');
  return compact({
    kind: application.kind,
    plural: application.plural,
    prefix: release.prefix,
    chartRef: compact({
      kind: release.chartRef.kind,
      name: release.chartRef.name,
      namespace: release.chartRef.namespace,
    }),
    // A controller owns the shard label; declaring it would fight that controller at every sync.
    labels: unlessEmpty(
      Object.fromEntries(Object.entries(release.labels ?? {}).filter(([key]) => key !== Labels.shard)),
    ),
    installTimeout,
    upgradeTimeout: annotations[DefinitionAnnotations.upgradeTimeout] || installTimeout,
    disableWait: /^\s*true\s*$/i.test(annotations[DefinitionAnnotations.disableWait]) || undefined,
    waitStrategy: release.waitStrategy,
    healthCheckExprs: unlessEmpty(release.healthCheckExprs),
    schema: schemaFromOpenApi(declared, keepDescriptions),
  });
}

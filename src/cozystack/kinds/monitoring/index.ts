import { hostAt } from '../shared/values';
import { refusals } from './refusals';
import { entries, named, systemRelease } from '../shared/names';
import { systemOidc } from '../shared/oidc';
import { KindDescription } from '../../kind-description';

/** Mirrors packages/extra/monitoring and packages/system/monitoring. */
export const description: KindDescription = {
  kind: 'Monitoring',
  summary:
    "Tunes a tenant's metrics, logs and Grafana, as `Tenant.tuneMonitoring` does. It must be named `monitoring`.",
  fixedName: 'monitoring',
  derivedNames: (values) =>
    ['metricsStorages', 'logsStorages'].map((key) => named(entries(values, key), (name) => name)),
  nestedReleases: systemRelease,
  refusals,
  neededServices: () => [['ingress', 'gateway']],
  platformConflicts: systemOidc,
  publishedHosts: (values) => hostAt(values, 'host', 'grafana.'),

  outputs: {
    publicHost: {
      doc: 'The host under which Grafana is published.',
      text: (app) => `grafana.${app.publicHost((domain) => domain)}`,
    },
    credentials: {
      doc: "The Secret of Grafana's administrator: `user` and `password`.",
      secret: () => 'grafana-admin-password',
    },
  },

  fieldDocs: {
    host: "The domain under which Grafana and Alerta are published. If empty, the tenant's domain is used.",
    logsStorages: 'The storages that hold logs. There must be at least one.',
    metricsStorages: 'The storages that hold metrics.',
  },
};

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
  manualPage: 'operations/services/monitoring',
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
    'metricsStorages.*.deduplicationInterval':
      'VictoriaMetrics keeps one sample of each series in an interval of this length, such as `15s`.',
    'metricsStorages.*.name':
      'The name of this VictoriaMetrics cluster. It is part of the names of its Services, such as `vminsert-NAME`.',
    'metricsStorages.*.retentionPeriod':
      'How long samples are kept, such as `14d`. A number without a unit counts months.',
    'metricsStorages.*.storage': "The size of each vmstorage pod's volume.",
    'metricsStorages.*.vminsert':
      'The limits within which the autoscaler sizes the vminsert pods, which receive samples.',
    'metricsStorages.*.vminsert.maxAllowed':
      'The most that the autoscaler requests for a vminsert pod. If not set, 2 CPUs and 4Gi.',
    'metricsStorages.*.vminsert.minAllowed': 'The least that the autoscaler requests for a vminsert pod.',
    'metricsStorages.*.vmselect':
      'The limits within which the autoscaler sizes the vmselect pods, which answer queries.',
    'metricsStorages.*.vmselect.maxAllowed':
      'The most that the autoscaler requests for a vmselect pod. If not set, 4 CPUs and 8Gi.',
    'metricsStorages.*.vmselect.minAllowed': 'The least that the autoscaler requests for a vmselect pod.',
    'metricsStorages.*.vmstorage':
      'The limits within which the autoscaler sizes the vmstorage pods, which store the samples.',
    'metricsStorages.*.vmstorage.maxAllowed':
      'The most that the autoscaler requests for a vmstorage pod. If not set, 4 CPUs and 8Gi.',
    'metricsStorages.*.vmstorage.minAllowed': 'The least that the autoscaler requests for a vmstorage pod.',
    'logsStorages.*.name': "The name of this VictoriaLogs cluster. Grafana's data source for it is `vlogs-NAME`.",
    'logsStorages.*.retentionPeriod':
      'How long log lines are kept, such as `14d`. A number without a unit counts months.',
    'logsStorages.*.storage': "The size of each vlstorage pod's volume.",
    alerta: 'Alerta, which collects the alerts, shows them and sends notifications.',
    'alerta.alerts': 'The chats that Alerta notifies.',
    'alerta.alerts.slack': 'Notifications in Slack. They are sent once `url` is set.',
    'alerta.alerts.slack.disabledSeverity': 'The severities that are not sent to Slack, such as `warning`.',
    'alerta.alerts.slack.url': "The address of Slack's incoming webhook, in clear text.",
    'alerta.alerts.telegram': 'Notifications in Telegram. They are sent once both `token` and `chatID` are set.',
    'alerta.alerts.telegram.chatID':
      'The Telegram chat that receives the alerts, by its ID. Put commas between several.',
    'alerta.alerts.telegram.disabledSeverity': 'The severities that are not sent to Telegram, such as `warning`.',
    'alerta.alerts.telegram.token': 'The token of the bot that sends the alerts, in clear text.',
    'alerta.resources': "The CPU and memory of Alerta's pod.",
    'alerta.resources.limits': "The most CPU and memory that Alerta's pod may use.",
    'alerta.resources.requests': "The CPU and memory that are reserved for Alerta's pod.",
    'alerta.storage': "The size of each volume of Alerta's PostgreSQL database.",
    grafana: 'Grafana, which shows the metrics and logs on dashboards.',
    'grafana.db': "The PostgreSQL database that holds Grafana's users and dashboards.",
    'grafana.resources': 'The CPU and memory of each Grafana pod.',
    'grafana.resources.limits': 'The most CPU and memory that a Grafana pod may use.',
    'grafana.resources.requests': 'The CPU and memory that are reserved for each Grafana pod.',
    vmagent: "The agent that scrapes the tenant's metrics and sends them to the storages.",
    'vmagent.externalLabels':
      'Labels that the agent adds to every sample. The chart reads only `cluster` and `environment`.',
    'vmagent.remoteWrite':
      'Where the agent sends the samples, as a list under `urls`. A storage of `metricsStorages` gets samples only if it is listed here.',
    'oidc.customConfig.config':
      "The settings of Grafana's section `auth.generic_oauth`, by key. Give either this or `secretRef`.",
    'oidc.customConfig.secretRef':
      "A Secret of the tenant that has Grafana's section `auth.generic_oauth` under the key `auth.ini`. Give either this or `config`.",
    'oidc.users.*.role':
      "What the user may do in Grafana's organization: administer it, edit dashboards, or only view them.",
  },
};

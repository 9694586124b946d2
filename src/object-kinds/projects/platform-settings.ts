import { CRD, immutable, spec } from '../rows';
import { KindEntry, Project } from '../types';

const GRAFANA_SETTING: KindEntry = { changes: [immutable(spec('instanceSelector'), CRD, { asWhole: true })] };

export const project: Project = {
  name: 'Other components of Cozystack',
  repository: 'cozystack/cozystack',
  version: 'v1.6.2',
  groups: {
    'cozystack.io': { settings: ['PackageSource', 'SchedulingClass', 'Workload', 'WorkloadMonitor'] },
    'sdn.cozystack.io': { settings: ['SecurityGroup'] },
    'gateway.cozystack.io': { settings: ['TenantGateway'] },
    'backups.cozystack.io': {
      settings: ['BackupClass', 'Plan', 'RestoreJob'],
      kinds: {
        Backup: { holds: 'the backup' },
        BackupJob: { holds: 'the record of a backup', changes: [immutable(spec('backupClassName'), CRD)] },
      },
    },
    'strategy.backups.cozystack.io': { settings: 'all' },
    'cilium.io': { settings: 'all' },
    'monitoring.coreos.com': {
      settings: 'all',
      kinds: { Prometheus: { holds: 'its metrics', holdsOnlyWith: 'spec.storage' } },
    },
    'autoscaling.k8s.io': { settings: 'all' },
    'externaldns.k8s.io': { settings: 'all' },
    'k8s.cni.cncf.io': { settings: ['NetworkAttachmentDefinition'] },
    'kilo.squat.ai': { settings: ['Peer'] },
    'tinkerbell.org': { settings: ['Hardware'] },
    'gateway.networking.k8s.io': {
      settings: 'all',
      kinds: { GatewayClass: { changes: [immutable(spec('controllerName'), CRD)] } },
    },
    'gateway.networking.x-k8s.io': { settings: 'all' },
    'grafana.integreatly.org': {
      kinds: {
        Grafana: { holds: 'the dashboards on its volume', holdsOnlyWith: 'spec.persistentVolumeClaim' },
        GrafanaAlertRuleGroup: GRAFANA_SETTING,
        GrafanaContactPoint: GRAFANA_SETTING,
        GrafanaDashboard: GRAFANA_SETTING,
        GrafanaDatasource: GRAFANA_SETTING,
        GrafanaFolder: { ...GRAFANA_SETTING, holds: 'the dashboards that people saved in it' },
        GrafanaNotificationPolicy: GRAFANA_SETTING,
      },
    },
    'v1.edp.epam.com': {
      settings: ['KeycloakClient', 'KeycloakClientScope'],
      kinds: {
        KeycloakRealmGroup: { holds: 'its list of members' },
        KeycloakRealmUser: {
          holds: "the user's account and credentials",
          changes: [
            {
              fields: spec('username realmRef.name'),
              when: 'changes',
              kind: 'replace',
              outcome:
                'The object then stands for another account. The present one keeps its access, and is no longer managed.',
            },
          ],
        },
      },
    },
  },
};

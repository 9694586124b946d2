import {
  APPS,
  BAD_KEYS,
  badHosts,
  badPorts,
  badQuotas,
  badSchedule,
  BATCH,
  containers,
  CORE,
  SELECTOR_MISMATCH,
  STORAGE,
  validation,
} from './refusals';
import { immutable, longName, nameUnfitForService, shrinkRejected, spec } from '../../rows';
import { ChangeRule, KindEntry, Project } from '../../types';
import { listAt, valueAt } from '../../../core/json';
import { Manifest } from '../../../core/manifest';

const POD_TEMPLATE = ['spec', 'template', 'spec'];

const WHILE_IMMUTABLE: Partial<ChangeRule> = {
  asWhole: true,
  outcome: 'The object is marked immutable, so the update is rejected.',
  only: { where: 'while `immutable` is true', test: (before) => before.immutable === true },
};

const BINDING: KindEntry = {
  defaults: { 'roleRef.apiGroup': 'rbac.authorization.k8s.io' },
  changes: [immutable(['roleRef'], validation('rbac'))],
};

export const project: Project = {
  name: 'Kubernetes',
  repository: 'kubernetes/kubernetes',
  version: 'v1.33.12',
  groups: {
    '': {
      settings: 'all',
      kinds: {
        Namespace: { holds: 'everything in it' },
        PersistentVolume: {
          holds: 'the data on the volume',
          defaults: { 'spec.volumeMode': 'Filesystem' },
          changes: [
            immutable(spec('csi hostPath local nfs iscsi fc volumeMode'), CORE),
            immutable(spec('nodeAffinity'), CORE, { when: 'changes-once-set', asWhole: true }),
          ],
        },
        PersistentVolumeClaim: {
          holds: 'the data on its volume',
          defaults: { 'spec.volumeMode': 'Filesystem' },
          changes: [
            shrinkRejected(spec('resources.requests.storage'), CORE),
            immutable(spec('accessModes selector dataSource dataSourceRef resources.limits'), CORE, { asWhole: true }),
            immutable(spec('storageClassName'), CORE, {
              outcome: 'The volume stays in its class: the update is rejected, and no data moves.',
            }),
            immutable(spec('volumeMode'), CORE),
            immutable(spec('volumeName'), CORE, { when: 'changes-once-set' }),
          ],
        },
        Service: {
          defaults: { 'spec.type': 'ClusterIP' },
          changes: [
            immutable(spec('clusterIP'), CORE, {
              outcome:
                'A Service keeps its cluster IP, and a headless one stays headless: the update is rejected, or has no effect.',
              only: {
                where: 'unless it is only left to the API server, or the type is ExternalName',
                test: asksForAnotherAddress,
              },
            }),
            immutable(spec('loadBalancerClass'), CORE, {
              only: {
                where: 'while the type is LoadBalancer',
                test: (...both) => both.every((each) => typeOf(each) === 'LoadBalancer'),
              },
            }),
          ],
          refusals: [
            { what: 'A name that is not an RFC 1035 label', source: CORE, find: nameUnfitForService },
            {
              what: 'A port outside 1 to 65535, or a port or a port name that is given twice',
              source: CORE,
              find: badPorts,
            },
          ],
        },
        ResourceQuota: {
          refusals: [
            {
              what: 'A quota that Kubernetes does not have, or a fraction of an object',
              source: CORE,
              find: badQuotas,
            },
          ],
        },
        ConfigMap: {
          refusals: [BAD_KEYS],
          changes: [immutable(['data', 'binaryData', 'immutable'], CORE, WHILE_IMMUTABLE)],
        },
        Secret: {
          defaults: { type: 'Opaque' },
          refusals: [BAD_KEYS],
          changes: [immutable(['type'], CORE), immutable(['data', 'stringData', 'immutable'], CORE, WHILE_IMMUTABLE)],
        },
        Pod: {
          defaults: { 'spec.restartPolicy': 'Always' },
          changes: [
            immutable(spec('containers.*'), CORE, { when: 'comes-or-goes' }),
            immutable(spec('containers.*.command containers.*.args containers.*.env containers.*.volumeMounts'), CORE, {
              asWhole: true,
            }),
            immutable(spec('volumes restartPolicy'), CORE, { asWhole: true }),
          ],
          refusals: [containers(['spec'])],
        },
      },
    },
    apps: {
      settings: 'all',
      kinds: {
        Deployment: workload('deployment'),
        DaemonSet: workload('daemonset'),
        ReplicaSet: workload('replicaset'),
        StatefulSet: {
          holds: 'the pods that serve the data on its volumes',
          holdsOnlyWith: 'spec.volumeClaimTemplates',
          defaults: {
            'spec.replicas': 1,
            'spec.podManagementPolicy': 'OrderedReady',
            'spec.volumeClaimTemplates.*.apiVersion': 'v1',
            'spec.volumeClaimTemplates.*.kind': 'PersistentVolumeClaim',
            'spec.volumeClaimTemplates.*.spec.volumeMode': 'Filesystem',
            'spec.volumeClaimTemplates.*.status.phase': 'Pending',
          },
          changes: [
            immutable(spec('volumeClaimTemplates'), APPS, {
              outcome:
                'The claim templates of a StatefulSet cannot change, not even to grow, so the update is rejected.',
            }),
            immutable(spec('selector serviceName podManagementPolicy'), APPS, { asWhole: true }),
            {
              fields: spec('replicas'),
              when: 'count-falls',
              kind: 'shrink',
              outcome: 'The last pods stop. What only their volumes hold is out of reach, and a quorum may be lost.',
              only: {
                where: 'with claim templates',
                test: (before) => listAt(before, ['spec', 'volumeClaimTemplates']).length > 0,
              },
            },
          ],
          refusals: [SELECTOR_MISMATCH, containers(POD_TEMPLATE)],
        },
      },
    },
    batch: {
      settings: 'all',
      kinds: {
        Job: {
          defaults: { 'spec.completionMode': 'NonIndexed', 'spec.completions': 1 },
          changes: [
            immutable(
              spec('template selector completionMode podFailurePolicy backoffLimitPerIndex managedBy successPolicy'),
              BATCH,
              { asWhole: true },
            ),
            immutable(spec('completions'), BATCH, {
              only: {
                where: 'unless the Job is indexed',
                test: (_, after) => valueAt(after, ['spec', 'completionMode']) !== 'Indexed',
              },
            }),
          ],
          refusals: [containers(POD_TEMPLATE)],
        },
        CronJob: {
          refusals: [
            { what: 'A name of more than 52 characters', source: BATCH, find: (job) => longName(job, 52) },
            { what: 'A schedule that is not a cron expression of five fields', source: BATCH, find: badSchedule },
            containers(['spec', 'jobTemplate', ...POD_TEMPLATE]),
          ],
        },
      },
    },
    'storage.k8s.io': {
      settings: 'all',
      kinds: {
        StorageClass: {
          defaults: { reclaimPolicy: 'Delete', volumeBindingMode: 'Immediate' },
          changes: [immutable(['parameters', 'provisioner', 'reclaimPolicy', 'volumeBindingMode'], STORAGE)],
        },
        CSIDriver: {
          defaults: { 'spec.attachRequired': true, 'spec.volumeLifecycleModes': ['Persistent'] },
          changes: [immutable(spec('attachRequired volumeLifecycleModes'), STORAGE, { asWhole: true })],
        },
        VolumeAttributesClass: { changes: [immutable(['driverName', 'parameters'], STORAGE)] },
      },
    },
    'rbac.authorization.k8s.io': { settings: 'all', kinds: { RoleBinding: BINDING, ClusterRoleBinding: BINDING } },
    'networking.k8s.io': {
      settings: 'all',
      kinds: {
        Ingress: {
          refusals: [{ what: 'A host that is not a DNS name', source: validation('networking'), find: badHosts }],
        },
        IngressClass: { changes: [immutable(spec('controller'), validation('networking'))] },
      },
    },
    'scheduling.k8s.io': {
      settings: 'all',
      kinds: {
        PriorityClass: {
          defaults: { value: 0, preemptionPolicy: 'PreemptLowerPriority' },
          changes: [immutable(['value', 'preemptionPolicy'], validation('scheduling'))],
        },
      },
    },
    'node.k8s.io': {
      settings: 'all',
      kinds: { RuntimeClass: { changes: [immutable(['handler'], validation('node'))] } },
    },
    'apiextensions.k8s.io': {
      kinds: { CustomResourceDefinition: { holds: 'every object of its kind', hasNoVolumeFields: true } },
    },
    'admissionregistration.k8s.io': { settings: 'all' },
    'apiregistration.k8s.io': { settings: 'all' },
    autoscaling: { settings: 'all' },
    'certificates.k8s.io': { settings: 'all' },
    'coordination.k8s.io': { settings: 'all' },
    'discovery.k8s.io': { settings: 'all' },
    'events.k8s.io': { settings: 'all' },
    'flowcontrol.apiserver.k8s.io': { settings: 'all' },
    policy: { settings: 'all' },
    'resource.k8s.io': { settings: 'all' },
  },
};

function workload(registry: string): KindEntry {
  return {
    changes: [immutable(spec('selector'), `pkg/registry/apps/${registry}/strategy.go`, { asWhole: true })],
    refusals: [SELECTOR_MISMATCH, containers(POD_TEMPLATE)],
  };
}

function typeOf(service: Manifest): unknown {
  return valueAt(service, ['spec', 'type']);
}

/** An address that is left out stays as it is, which is what its author wants unless the Service was headless. */
function asksForAnotherAddress(before: Manifest, after: Manifest): boolean {
  const [old, now] = [before, after].map((service) => valueAt(service, ['spec', 'clusterIP']));
  return ![before, after].map(typeOf).includes('ExternalName') && (Boolean(now) || old === 'None');
}

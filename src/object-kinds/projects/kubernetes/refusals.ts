import { amountOf } from '../../../core/quantity';
import { byName, duplicates, isUnknownAt, itemsAt, refuseIf, requestsAboveLimits } from '../../rows';
import { Refusal, RefusalRule } from '../../types';
import { parseAddress } from '../../../core/address-range';
import { cronFault } from '../../../core/cron';
import { formatPath, mapAt, Path, valueAt } from '../../../core/json';
import { Manifest } from '../../../core/manifest';
import { isDnsSubdomain } from '../../../core/names';

export const validation = (group: string) => `pkg/apis/${group}/validation/validation.go`;
export const [CORE, APPS, BATCH, STORAGE] = ['core', 'apps', 'batch', 'storage'].map(validation);

export const BAD_KEYS: RefusalRule = {
  what: 'A key with other characters than letters, digits, `-`, `_` and `.`',
  source: CORE,
  find: (object) =>
    ['data', 'binaryData', 'stringData'].flatMap((field) =>
      Object.keys(mapAt(object, [field])).flatMap((key) =>
        refuseIf(
          !/^[\w.-]{1,253}$/.test(key),
          [field, key],
          `${formatPath([field, key])} is not a valid key.`,
          'Use only letters, digits, -, _ and dots.',
        ),
      ),
    ),
};

const POD_LABELS = ['spec', 'template', 'metadata', 'labels'];

export const SELECTOR_MISMATCH: RefusalRule = {
  what: 'A selector that does not match the labels of the pod template',
  source: APPS,
  find: (object) =>
    Object.entries(mapAt(object, ['spec', 'selector', 'matchLabels'])).flatMap(([key, value]) =>
      refuseIf(
        valueAt(object, [...POD_LABELS, key]) !== value && !isUnknownAt(object, [...POD_LABELS, key]),
        ['spec', 'selector', 'matchLabels', key],
        `The selector asks for the label ${key}=${value}, which the pod template does not have.`,
        'Add the label to spec.template.metadata.labels.',
      ),
    ),
};

export function containers(pod: Path): RefusalRule {
  return {
    what: 'A request above its limit, or two containers or volumes of one name',
    source: CORE,
    find: (object) => [
      ...['containers', 'initContainers']
        .flatMap((list) => itemsAt(object, [...pod, list]))
        .flatMap(({ path }) => requestsAboveLimits(object, [...path, 'resources'])),
      ...['containers', 'initContainers', 'volumes'].flatMap((list) => duplicates(object, [...pod, list], byName)),
    ],
  };
}

export function badPorts(service: Manifest): Refusal[] {
  const list = ['spec', 'ports'];
  return [
    ...itemsAt(service, list).flatMap(({ item: { port }, path }) =>
      refuseIf(
        typeof port === 'number' && (port < 1 || port > 65535),
        [...path, 'port'],
        `${port} is not a valid port.`,
        'Give a number from 1 to 65535.',
      ),
    ),
    ...duplicates(service, list, ({ port, protocol }) => `the port ${port}/${protocol ?? 'TCP'}`),
    ...duplicates(service, list, byName),
  ];
}

export function badHosts(ingress: Manifest): Refusal[] {
  return itemsAt(ingress, ['spec', 'rules']).flatMap(({ item: { host }, path }) =>
    refuseIf(
      typeof host === 'string' &&
        host !== '' &&
        (parseAddress(host) !== undefined || !isDnsSubdomain(host.replace(/^\*\./, ''))),
      [...path, 'host'],
      `The host "${host}" is not a DNS name.`,
      'Give a lower-case name such as shop.example.com or *.example.com, without a port.',
    ),
  );
}

export function badSchedule(job: Manifest): Refusal[] {
  const schedule = valueAt(job, ['spec', 'schedule']);
  const fault = typeof schedule === 'string' ? cronFault(schedule) : undefined;
  return refuseIf(fault, 'spec.schedule', `"${schedule}" is not a valid schedule for a CronJob.`, fault ?? '');
}

const COUNTED_OBJECTS =
  /^(?:pods|services(?:\.(?:loadbalancers|nodeports))?|configmaps|secrets|persistentvolumeclaims|replicationcontrollers|resourcequotas)$/;
const MEASURED_RESOURCES =
  /^(?:(?:(?:requests|limits)\.)?(?:cpu|memory|ephemeral-storage)|requests\.storage|(?:requests\.)?hugepages-.+)$/;

/** Mirrors `ValidateResourceQuotaResourceName` and `ValidateResourceQuantityValue`. A name with a domain is free. */
export function badQuotas(quota: Manifest): Refusal[] {
  return Object.entries(mapAt(quota, ['spec', 'hard'])).flatMap(([name, limit]) => [
    ...refuseIf(
      !name.includes('/') && !COUNTED_OBJECTS.test(name) && !MEASURED_RESOURCES.test(name),
      ['spec', 'hard', name],
      `Kubernetes has no quota named ${name}.`,
      'Name a resource such as cpu, memory or pods, or one with a domain.',
    ),
    ...refuseIf(
      COUNTED_OBJECTS.test(name) && !Number.isInteger(amountOf(limit) ?? 0),
      ['spec', 'hard', name],
      `The quota ${name} counts objects, so it cannot be ${limit}.`,
      'Give a whole number.',
    ),
  ]);
}

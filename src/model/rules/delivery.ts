import { Fault } from '../../core/diagnostic';
import { parseDuration } from '../../core/duration';
import { isDnsLabel, isDnsSubdomain } from '../../core/names';
import { show } from '../../core/sensitive';
import { Delivery, kustomizationName } from '../stage-files';

/** Flux would accept the Kustomizations that are written for the stages. */
export function deliveryFaults(delivery: Delivery): Fault[] {
  const { source, path, namePrefix, interval = '1m', retryInterval = '1m' } = delivery;
  const isDuration = (text: string) => (parseDuration(text) ?? 0) > 0;
  const checks: [holds: boolean, what: string, value: unknown, next: string][] = [
    [
      ['GitRepository', 'OCIRepository', 'Bucket'].includes(source.kind),
      'source kind',
      source.kind,
      'Use a GitRepository or an OCIRepository.',
    ],
    [isDnsSubdomain(source.name), 'source name', source.name, 'Use the name of a Flux source.'],
    [
      source.namespace === undefined || isDnsLabel(source.namespace),
      'source namespace',
      source.namespace,
      'Use the name of a namespace.',
    ],
    [!/\\|(?:^|\/)\.\.(?:\/|$)/.test(path), 'path', path, 'Give a path inside the source, with / between folders.'],
    [
      isDnsSubdomain(kustomizationName('stage', delivery)),
      'name prefix',
      namePrefix,
      'Use lowercase letters, digits and dashes.',
    ],
    [
      delivery.decryptionSecret === undefined || isDnsSubdomain(delivery.decryptionSecret),
      'decryption Secret',
      delivery.decryptionSecret,
      'Use the name of a Secret.',
    ],
    [isDuration(interval), 'interval', interval, 'Use a duration such as 10m.'],
    [isDuration(retryInterval), 'retry interval', retryInterval, 'Use a duration such as 30s.'],
  ];
  return checks
    .filter(([holds]) => !holds)
    .map(([, what, value, next]) => ({
      code: 'invalid-value',
      message: `the repository's ${what} is ${show(value)}`,
      next,
    }));
}

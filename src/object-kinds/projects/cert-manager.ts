import { refuseIf } from '../rows';
import { Project, Refusal } from '../types';
import { parseDuration } from '../../core/duration';
import { mapAt } from '../../core/json';
import { Manifest } from '../../core/manifest';

const VALIDATION = 'internal/apis/certmanager/validation/certificate.go';
const MINUTE = 60_000;

export const project: Project = {
  name: 'cert-manager',
  repository: 'cert-manager/cert-manager',
  version: 'v1.20.2',
  groups: {
    'cert-manager.io': {
      settings: 'all',
      kinds: {
        Certificate: {
          refusals: [
            { what: 'A `commonName` of more than 64 bytes', source: VALIDATION, find: longCommonName },
            {
              what: 'A `duration` below 1h, or a `renewBefore` that is below 5m or not below the duration',
              source: VALIDATION,
              find: badDurations,
            },
          ],
        },
      },
    },
    'acme.cert-manager.io': { settings: 'all' },
    'trust.cert-manager.io': { settings: 'all' },
  },
};

function longCommonName(certificate: Manifest): Refusal[] {
  const { commonName } = mapAt(certificate, ['spec']);
  const isLong = typeof commonName === 'string' && Buffer.byteLength(commonName) > 64;
  return refuseIf(
    isLong,
    'spec.commonName',
    `The common name "${commonName}" is longer than 64 bytes.`,
    'Shorten commonName, or list the name only in dnsNames.',
  );
}

function badDurations(certificate: Manifest): Refusal[] {
  const { duration = '2160h', renewBefore } = mapAt(certificate, ['spec']);
  const [life, early] = [duration, renewBefore].map((value) => parseDuration(String(value)) ?? NaN);
  return [
    ...refuseIf(life < 60 * MINUTE, 'spec.duration', `The duration ${duration} is below 1h.`, 'Give 1h or more.'),
    ...refuseIf(
      early < 5 * MINUTE || early >= life,
      'spec.renewBefore',
      `renewBefore is ${renewBefore}, and the duration is ${duration}.`,
      'Set renewBefore to at least 5m, and to less than the duration.',
    ),
  ];
}

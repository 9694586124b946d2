import { immutable, refuseIf, spec } from '../rows';
import { isTriggered } from '../triggers';
import { Project, Refusal } from '../types';
import { mapAt, valueAt } from '../../core/json';
import { Manifest } from '../../core/manifest';
import { parseQuantity } from '../../core/quantity';

const WEBHOOK = 'pkg/apiserver/webhooks/datavolume-validate.go';
const FIXED = 'Nothing in the spec of a DataVolume can change, so the update is rejected.';

export const project: Project = {
  name: 'Containerized Data Importer',
  repository: 'kubevirt/containerized-data-importer',
  version: 'v1.64.0',
  groups: {
    'cdi.kubevirt.io': {
      settings: ['DataSource', 'StorageProfile'],
      kinds: {
        DataVolume: {
          holds: 'the data on the disk',
          changes: [
            immutable(spec('source.*'), WEBHOOK, { when: 'comes-or-goes', outcome: FIXED }),
            immutable(['spec'], WEBHOOK, { outcome: FIXED }),
          ],
          refusals: [
            {
              what: 'More than one source',
              source: 'pkg/apiserver/webhooks/util.go',
              find: (volume) =>
                refuseIf(
                  Object.values(mapAt(volume, ['spec', 'source'])).filter(Boolean).length > 1,
                  'spec.source',
                  'The disk has more than one source.',
                  'Keep one.',
                ),
            },
            { what: 'A size below 1Mi', source: WEBHOOK, find: tinySize },
          ],
        },
      },
    },
  },
};

function tinySize(volume: Manifest): Refusal[] {
  return ['pvc', 'storage'].flatMap((claim) => {
    const path = ['spec', claim, 'resources', 'requests', 'storage'];
    const size = valueAt(volume, path);
    return refuseIf(
      parseQuantity(size) !== undefined && isTriggered('size-falls', '1Mi', size),
      path,
      `A disk of ${size} is smaller than 1Mi.`,
      'Give the size with a unit, such as 10Gi.',
    );
  });
}

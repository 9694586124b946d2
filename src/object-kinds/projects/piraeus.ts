import { immutable, itemsAt, refuseIf, spec } from '../rows';
import { ChangeRule, KindEntry, Project, Refusal } from '../types';
import { listAt } from '../../core/json';
import { Manifest } from '../../core/manifest';

const POOLS = 'api/v1/storagepool.go';
const POOL_TYPES = ['lvmPool', 'lvmThinPool', 'filePool', 'fileThinPool', 'zfsPool', 'zfsThinPool'];

const FIXED: Partial<ChangeRule> = { outcome: 'A storage pool cannot move to other disks, so the update is rejected.' };

const SATELLITE: KindEntry = {
  holds: 'its storage pools',
  changes: [
    {
      fields: spec('storagePools.*'),
      when: 'goes',
      kind: 'drop',
      source: 'internal/controller/linstorsatellite_controller.go',
      outcome: 'The operator removes the pool from LINSTOR, so no volume can be kept in it.',
    },
    immutable(inPool(POOL_TYPES), POOLS, { ...FIXED, when: 'comes-or-goes' }),
    immutable(inPool(['lvmPool', 'lvmThinPool']), POOLS, FIXED),
    immutable(inPool(['source.hostDevices']), POOLS, { ...FIXED, asWhole: true }),
    {
      fields: inPool(POOL_TYPES.slice(2)),
      when: 'changes',
      kind: 'immutable',
      outcome: 'The volumes that exist stay where they are: no data moves.',
    },
  ],
  refusals: [
    {
      what: 'A pool with a bad name, without exactly one type, or with a device outside `/dev`',
      source: POOLS,
      find: badPools,
    },
  ],
};

const OTHER_NODES: ChangeRule = {
  fields: spec('nodeSelector nodeAffinity'),
  when: 'changes',
  kind: 'drop',
  asWhole: true,
  outcome: 'A node that no longer matches loses the pools, and a node that now matches gets them on its devices.',
  only: { where: 'with storage pools', test: (before) => listAt(before, ['spec', 'storagePools']).length > 0 },
};

// Cozystack ships v2.10.2. The entries have not been compared with the source of any release after this one.
export const project: Project = {
  name: 'Piraeus Operator',
  repository: 'piraeusdatastore/piraeus-operator',
  version: 'v2.6.0',
  groups: {
    'piraeus.io': {
      settings: ['LinstorNodeConnection'],
      kinds: {
        LinstorCluster: { holds: 'the controller that every LINSTOR volume needs' },
        LinstorSatellite: SATELLITE,
        LinstorSatelliteConfiguration: {
          ...SATELLITE,
          holdsOnlyWith: 'spec.storagePools',
          changes: [...(SATELLITE.changes ?? []), OTHER_NODES],
        },
      },
    },
  },
};

function inPool(fields: readonly string[]): string[] {
  return fields.map((field) => `spec.storagePools.*.${field}`);
}

function badPools(satellite: Manifest): Refusal[] {
  return itemsAt(satellite, ['spec', 'storagePools']).flatMap(({ item, path }) => [
    ...refuseIf(
      !/^[A-Za-z\d][\w-]{1,46}[A-Za-z\d]$/.test(String(item.name)),
      [...path, 'name'],
      `"${item.name}" cannot be the name of a storage pool.`,
      'Use 3 to 48 letters, digits and inner - or _.',
    ),
    ...refuseIf(
      POOL_TYPES.filter((type) => item[type]).length !== 1,
      path,
      `The pool ${item.name} needs exactly one type.`,
      `Give one of ${POOL_TYPES.join(', ')}, such as zfsPool: {}.`,
    ),
    ...listAt(item, ['source', 'hostDevices']).flatMap((device, index) =>
      refuseIf(
        !String(device).startsWith('/dev/'),
        [...path, 'source', 'hostDevices', index],
        `"${device}" is not a device path.`,
        'Give a path that begins with /dev/.',
      ),
    ),
  ]);
}

import { addresses, commaSeparated, RANGE } from '../shared/addresses';
import { required, shaped } from '../shared/refusals';
import { isSet } from '../shared/values';
import { Refusal } from '../../kind-description';
import { JsonMap, mapAt, Path, valueAt } from '../../../core/json';
import { show } from '../../../core/sensitive';

/** The inner chart takes 61 characters, with `volume-` before the name. */
const LONGEST_GROUP_NAME = 54;

/** The values on which the templates of the SeaweedFS chart fail. */
export function* refusals(values: JsonMap): Iterable<Refusal> {
  const { topology, replicationFactor } = values;
  const zones = topology === 'MultiZone' ? Object.keys(mapAt(values, ['volume', 'zones'])) : undefined;
  if (topology === 'Client') yield* required(values, ['filer.grpcHost']);
  else if (isSet(values, 'filer.grpcHost')) yield* addresses(values, 'filer.whitelist.*', commaSeparated(RANGE));
  if (!(Number(replicationFactor) >= 1)) {
    yield [['replicationFactor'], `has the replicationFactor ${show(replicationFactor)}`, 'Set it to 1 or more.'];
  } else if (zones && zones.length < Number(replicationFactor)) {
    const problem = `has fewer zones (${zones.length}) than its replicationFactor ${replicationFactor}`;
    yield [['volume', 'zones'], problem, 'Add zones under volume.zones, or lower the factor.'];
  }
  if (topology !== 'Simple' && isSet(values, 'volume.pools'))
    yield [
      ['volume', 'pools'],
      `has volume.pools with the topology ${topology}`,
      'Move the pools to volume.zones.ZONE.pools, or remove them.',
    ];
  for (const zone of zones ?? []) yield* longGroupName(['volume', 'zones', zone], zone);
  yield* storagePools(values, zones ?? []);
}

/** The chart passes the factor to the master under a key that packages/system/seaweedfs does not read. */
export function* doubts({ topology, replicationFactor }: JsonMap): Iterable<Refusal> {
  if (topology === 'Client' || replicationFactor === 2 || !(Number(replicationFactor) >= 1)) return;
  yield [
    ['replicationFactor'],
    `has the replicationFactor ${replicationFactor}, which reaches only the filer: the master's default stays at two copies`,
    'Leave replicationFactor at 2, or run enough volume servers for both numbers of copies.',
  ];
}

/** A zone or a pool gives its name to a group of volume servers. */
function* longGroupName(path: Path, name: string): Iterable<Refusal> {
  if (name.length > LONGEST_GROUP_NAME)
    yield [path, `has volume servers named ${name}`, `Shorten that name to at most ${LONGEST_GROUP_NAME} characters.`];
}

function* storagePools(values: JsonMap, zones: readonly string[]): Iterable<Refusal> {
  const diskType = (at: Path) => shaped(values, [...at, 'diskType'], /^[a-z\d]+$/, 'lowercase letters and digits');
  const main = valueAt(values, ['volume', 'diskType']);
  if (main) yield* diskType(['volume']);
  const types = new Map<string, unknown>();
  for (const zone of [undefined, ...zones]) {
    const at = zone === undefined ? ['volume', 'pools'] : ['volume', 'zones', zone, 'pools'];
    for (const [name, pool] of Object.entries(mapAt(values, at))) {
      const path = [...at, name];
      const type = valueAt(pool, ['diskType']);
      if (!/^[a-z\d](?:[-a-z\d]*[a-z\d])?$/.test(name) || /-(?:lock|readonly)$/.test(name)) {
        const next = 'Use lowercase letters, digits and inner dashes, and do not end in -lock or -readonly.';
        yield [path, `has a pool named ${name}`, next];
      }
      if (zone !== undefined && zones.includes(`${zone}-${name}`))
        yield [path, `has a zone ${zone}-${name} beside the pool ${name} of the zone ${zone}`, 'Rename one.'];
      yield* longGroupName(path, zone === undefined ? name : `${zone}-${name}`);
      yield* diskType(path);
      if ((main && type === main) || type !== (types.get(name) ?? type)) {
        const next = "A pool's diskType must differ from volume.diskType, and be the same in each of the pool's zones.";
        yield [[...path, 'diskType'], `gives the pool ${name} the diskType ${show(type)}`, next];
      }
      types.set(name, type);
    }
  }
}

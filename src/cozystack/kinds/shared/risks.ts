import { falls, isOlderVersion, isRemoved, turnsOff } from './changes';
import { ValueRisk } from '../../kind-description';

// Risks that several kinds have, each for its own paths.

/** Fewer replicas of servers that each hold a part of the data. */
export function fewerServers(...paths: string[]): ValueRisk {
  return {
    paths,
    when: falls,
    kind: 'drop',
    outcome: 'The last servers are deleted without moving their data, so data with no copy on another server is lost.',
  };
}

/** A removed entry that stands for servers with data of their own, such as a shard. */
export function removedServers(...paths: string[]): ValueRisk {
  return {
    paths,
    when: isRemoved,
    kind: 'drop',
    outcome: 'Its servers are deleted, and what they store is lost to the application.',
  };
}

/** A part that stores data is switched off. */
export function storageSwitchedOff(path: string): ValueRisk {
  return {
    paths: [path],
    when: turnsOff,
    kind: 'drop',
    outcome: 'The application loses the data that this part stores.',
  };
}

/** The application goes back to an older version. */
export const DOWNGRADE: ValueRisk = {
  paths: ['version', 'cluster.version'],
  when: isOlderVersion,
  kind: 'downgrade',
  outcome: 'An older version may not start on what the newer one wrote.',
};

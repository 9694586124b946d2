import { RiskWording } from '../../kind-description';

// Words for the effects that several kinds have, each for its own paths.

/** Fewer replicas of servers that each hold a part of the data. */
export function fewerServers(...paths: string[]): RiskWording {
  return {
    paths,
    derived: 'shrink',
    kind: 'drop',
    outcome: 'The last servers are deleted without moving their data, so data with no copy on another server is lost.',
  };
}

/** What a part that stores data costs when it is switched off. */
export const STORAGE_SWITCHED_OFF = {
  kind: 'drop',
  outcome: 'The application loses the data that this part stores.',
} as const;

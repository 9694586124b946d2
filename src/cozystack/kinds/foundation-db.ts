import { KindDescription } from '../kind-description';

/** Mirrors packages/apps/foundationdb. */
export const description: KindDescription = {
  kind: 'FoundationDB',
  summary: 'A FoundationDB cluster.',
  neededKeys: ['backup', 'cluster', 'resourcesPreset', 'securityContext', 'storage'],
};

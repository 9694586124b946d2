import { systemRelease } from './shared/names';
import { releaseService } from './shared/outputs';
import { KindDescription } from '../kind-description';
import { lostMajority } from './shared/concerns';

/** Mirrors packages/apps/openbao. */
export const description: KindDescription = {
  kind: 'OpenBAO',
  summary: 'An OpenBao store for secrets.',
  manualPage: 'applications/openbao',
  nestedReleases: systemRelease,
  neededKeys: ['resourcesPreset'],
  risks: [
    {
      paths: ['replicas'],
      when: (before, after) => Number(before) > 1 !== Number(after) > 1,
      kind: 'replace',
      outcome: 'One replica stores in files and several in Raft, and the data is not moved between them.',
    },
  ],
  concerns: [lostMajority(/^replicas$/)],

  outputs: {
    port: { doc: 'The port of the API, which speaks HTTP.', port: 8200 },
    host: { doc: 'The in-cluster host name of the servers.', text: releaseService() },
  },

  fieldDocs: {
    ui: 'Whether the servers also serve their web interface.',
  },
};

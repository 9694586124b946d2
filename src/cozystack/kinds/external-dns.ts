import { systemRelease } from './shared/names';
import { required } from './shared/refusals';
import { KindDescription } from '../kind-description';

/** Mirrors packages/extra/external-dns. */
export const description: KindDescription = {
  kind: 'ExternalDNS',
  summary: "Writes DNS records for the tenant's Ingresses and Services at a provider.",
  nestedReleases: systemRelease,
  refusals: (values) => required(values, ['provider']),
  neededKeys: ['resourcesPreset'],
  requiredFields: ['provider'],

  fieldDocs: {
    provider: 'Who hosts the zones. Its settings go under the key of the same name.',
  },
};

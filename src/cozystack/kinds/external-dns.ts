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
    provider: "The DNS provider that hosts the zones. Put its settings under the key with the provider's name.",
  },
};

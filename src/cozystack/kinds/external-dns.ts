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
    domainFilters:
      'The domains whose records external-dns may change. If empty, it may change every zone that its credentials reach.',
    policy:
      'What external-dns may do to records: `create-only` adds them, `upsert-only` also updates them, and `sync` also deletes them.',
    extraArgs: 'Further command-line flags for external-dns, such as `--txt-prefix=dns-`.',
    gatewayAPI: 'Whether HTTPRoutes and TLSRoutes get DNS records too.',
    annotationPrefix:
      'The prefix of the annotations that this instance reads, so that several instances can share the same objects. If empty, the usual prefix of external-dns.',
    cloudflare:
      'For the provider `cloudflare`: an `apiToken`, or an `apiKey` with its `apiEmail`, in clear text. In Cozystack v1.6.2, `proxied` has no effect: put `--cloudflare-proxied` in `extraArgs`.',
    aws: 'For the provider `aws`: the `accessKeyId`, `secretAccessKey` and `region` of Route 53, in clear text. In Cozystack v1.6.2, `zoneType` has no effect: put `--aws-zone-type` in `extraArgs`.',
    azure:
      'For the provider `azure`: `tenantId`, `subscriptionId`, `resourceGroup`, `aadClientId` and `aadClientSecret`. Cozystack v1.6.2 passes them to a chart that does not read them.',
    google:
      'For the provider `google`: the `project` and a `serviceAccountKey`. Cozystack v1.6.2 passes them to a chart that does not read them.',
    digitalocean: 'For the provider `digitalocean`: the API `token`, in clear text.',
    linode: 'For the provider `linode`: the API `token`, in clear text.',
    ovh: 'For the provider `ovh`: the `endpoint`, `applicationKey`, `applicationSecret` and `consumerKey`, in clear text.',
    exoscale: 'For the provider `exoscale`: the `apiKey` and `apiSecret`, in clear text.',
    godaddy:
      "For the provider `godaddy`: the `apiKey` and `apiSecret`. They appear in clear text on the pod's command line.",
  },
};

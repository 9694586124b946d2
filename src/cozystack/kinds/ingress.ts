import { addresses, commaSeparated, RANGE } from './shared/addresses';
import { exclusive } from './shared/refusals';
import { describeApplication } from '../applications';
import { Cluster } from '../cluster';
import { CheckedApplication } from '../declared-applications';
import { KindDescription } from '../kind-description';
import { ROOT_NAMESPACE } from '../../catalog/conventions';
import { Fault } from '../../core/diagnostic';
import { widerWhitelist } from './shared/concerns';

/** Mirrors packages/extra/ingress. */
export const description: KindDescription = {
  kind: 'Ingress',
  summary: "Tunes a tenant's ingress controller, as `Tenant.tuneIngress` does. It must be named `ingress`.",
  manualPage: 'operations/services/ingress',
  fixedName: 'ingress',
  *refusals(values) {
    yield* exclusive(values, 'cloudflareProxy', 'proxyProtocol');
    yield* addresses(values, 'whitelist.*', commaSeparated(RANGE));
  },
  neededKeys: ['resourcesPreset'],
  platformConflicts: publishingConflicts,
  takesNoAddress: (namespace, { clusterValues }) =>
    Boolean(clusterValues?.['expose-external-ips']) &&
    namespace === (clusterValues?.['expose-ingress'] || ROOT_NAMESPACE),
  concerns: [widerWhitelist(/^whitelist$/)],

  outputs: {
    ingressClassName: {
      doc: 'The class that an Ingress names to be served by this controller.',
      text: (app) => app.namespace,
      object: 'IngressClass',
    },
  },

  fieldDocs: {
    proxyProtocol:
      "Whether connections begin with a PROXY header. For the ingress that publishes the platform, set the platform's `publishing.proxyProtocol` instead.",
    cloudflareProxy:
      "Whether requests arrive through Cloudflare's proxy, so that the client's address is read from the header `CF-Connecting-IP`. The chart refuses it beside the PROXY protocol.",
  },
};

/** The ingress that publishes the platform takes its PROXY protocol setting from the platform. */
function* publishingConflicts({ application, values }: CheckedApplication, cluster: Cluster): Iterable<Fault> {
  if (cluster.clusterValues?.['expose-ingress'] !== application.namespace) return;
  const refuse = (key: string, next: string): Fault => ({
    code: 'refused-by-chart',
    path: [...application.valuesPath, key],
    message: `${describeApplication(application)} publishes the platform, and so cannot have ${key}`,
    next,
  });
  if (values.proxyProtocol) yield refuse('proxyProtocol', "Set the platform's publishing.proxyProtocol in its place.");
  if (values.cloudflareProxy && cluster.clusterValues?.['proxy-protocol'] === 'true')
    yield refuse('cloudflareProxy', "Switch off either cloudflareProxy or the platform's publishing.proxyProtocol.");
}

import * as path from 'node:path';
import { ApiObject, Chart, JsonPatch } from 'cdk8s';
import { k8s } from 'cdk8s-plus-28';
import {
  ChartSource,
  GitRepository,
  HookPolicy,
  Namespace,
  PodSecurityLevel,
  RenderedComponent,
  StagedApp,
} from '../../src';

const localChart = (name: string) => ChartSource.fromPath(path.join(__dirname, 'charts', name));

/** A shop as plain manifests, after the two components that it needs. Each namespace allows no more than it must. */
export function createApp(outdir?: string): StagedApp {
  const app = new StagedApp({ outdir });
  const chart = new Chart(app, 'prod');
  const repository = new GitRepository(chart, 'Repository', {
    name: 'components',
    url: 'https://git.example.com/cloud/components.git',
    ref: { branch: 'main' },
  });
  app.deliverFrom({ source: repository, path: 'clusters/prod', namePrefix: 'components-' });
  const namespace = (name: string, podSecurity: PodSecurityLevel) =>
    new Namespace(chart, `Namespace-${name}`, { name, podSecurity });

  const certificates = new RenderedComponent(chart, 'Certificates', {
    name: 'certificates',
    namespace: namespace('certificates', PodSecurityLevel.RESTRICTED),
    chart: localChart('certificates'),
    commonLabels: { team: 'platform' },
  });
  new ApiObject(certificates, 'Authority', {
    apiVersion: 'certificates.example.com/v1',
    kind: 'Authority',
    metadata: { name: 'internal' },
  });

  const agent = new RenderedComponent(chart, 'NodeAgent', {
    name: 'node-agent',
    // It reads the nodes' own files.
    namespace: namespace('node-agent', PodSecurityLevel.PRIVILEGED),
    chart: localChart('node-agent'),
    commonLabels: { team: 'platform' },
  });
  // The chart has no value for this.
  agent.addJsonPatch({ kind: 'DaemonSet' }, JsonPatch.add('/spec/template/spec/tolerations', [{ operator: 'Exists' }]));

  const shop = new RenderedComponent(chart, 'Shop', {
    name: 'shop',
    namespace: namespace('shop', PodSecurityLevel.BASELINE),
    chart: localChart('shop'),
    values: { replicas: 3 },
    commonLabels: { team: 'shop' },
    hooks: HookPolicy.STAGE,
    dependsOn: [certificates, agent],
  });
  new k8s.KubePodDisruptionBudget(shop, 'Budget', {
    metadata: { name: 'shop' },
    spec: { minAvailable: k8s.IntOrString.fromNumber(2), selector: { matchLabels: { app: 'shop' } } },
  });
  return app;
}

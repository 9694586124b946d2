import { Chart, App } from 'cdk8s';
import { startApiServer } from './support/api-server';
import { toYamlStream } from '../../src/core/yaml-writer';
import { runProgram } from '../../src/tools/process';
import { cozy8s, inputFile, objectsIn } from '../support/cli';
import { addPlatform } from '../support/constructs';
import { tempFolder } from '../support/files';
import { platformPackage } from '../support/objects';

const metadata = { name: 'worker', namespace: 'jobs' };

/** Each object needs one that sorts after it by kind. */
const OWN_OBJECTS = [
  {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata,
    spec: {
      serviceAccountName: 'worker',
      runtimeClassName: 'sandbox',
      containers: [{ name: 'main', image: 'worker' }],
    },
  },
  { apiVersion: 'node.k8s.io/v1', kind: 'RuntimeClass', metadata: { name: 'sandbox' }, handler: 'runsc' },
  { apiVersion: 'v1', kind: 'ServiceAccount', metadata },
  { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'jobs' } },
];

const STREAMS: Record<string, () => Promise<string>> = {
  'synth --stdout': async () =>
    (await cozy8s('synth', '--stdout', '-f', inputFile(platformPackage(), ...OWN_OBJECTS))).stdout,
  'a plain App': async () => {
    const app = new App();
    addPlatform(new Chart(app, 'prod'));
    return app.synthYaml();
  },
};

test.each(Object.keys(STREAMS))('a new cluster takes the stream of %s, as far as it serves the kinds', async (name) => {
  const input = await STREAMS[name]();
  const server = await startApiServer();
  try {
    const target = ['--kubeconfig', server.kubeconfig, '--cache-dir', tempFolder()];
    const apply = () => runProgram('kubectl', [...target, 'apply', '--server-side', '-f', '-'], { input });
    const first = await apply();
    // kubectl resolves every kind before it applies anything, so custom resources need a second run.
    const otherErrors = first.stderr
      .split('\n')
      .filter((line) => !/^$|no matches for kind|^ensure CRDs|^Warning/.test(line));
    expect(otherErrors).toEqual([]);
    const builtIn = objectsIn(input).filter(({ apiVersion }) => !/cozystack\.io|fluxcd\.io/.test(apiVersion));
    const found = JSON.parse(await server.kubectl(['get', '-o', 'json', '-f', '-'], toYamlStream(builtIn)));
    expect(found.items).toHaveLength(builtIn.length);

    await server.installFluxCrds();
    expect(await apply()).toMatchObject({ status: 0 });
  } finally {
    await server.stop();
  }
});

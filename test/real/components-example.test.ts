import { readFileSync } from 'node:fs';
import * as path from 'node:path';
import { ApiServer, startApiServer } from './support/api-server';
import { useEmptyHome } from './support/chart-repository';
import { output } from './support/programs';
import { createApp } from '../../examples/components/app';
import { toYaml } from '../../src/core/yaml-writer';
import { cozy8s, objectsIn } from '../support/cli';
import { readTree, tempFolder } from '../support/files';

const STAGES = ['operator', 'sources', 'certificates-crds', 'certificates', 'node-agent', 'shop-pre-1', 'shop'];
const folder = tempFolder();
const kustomizationFile = (stage: string) =>
  path.join(folder, `flux/kustomization_cozy-system_components-${stage}.yaml`);
const objectsOf = (stage: string) =>
  Object.entries(readTree(path.join(folder, stage))).flatMap(([file, text]) =>
    file === 'kustomization.yaml' ? [] : objectsIn(text),
  );

beforeAll(() => {
  useEmptyHome();
  createApp(folder).synth();
});

it('gives each component a Kustomization that waits for those it depends on', () => {
  const specs = STAGES.slice(2).map((stage) => objectsIn(readFileSync(kustomizationFile(stage), 'utf8'))[0].spec);
  expect(specs.map(({ dependsOn }) => dependsOn.map(({ name }: any) => name.replace('components-', '')))).toEqual([
    ['sources'],
    ['certificates-crds'],
    ['sources'],
    ['certificates', 'node-agent'],
    ['shop-pre-1'],
  ]);
  expect(specs.map(({ wait }) => wait)).toEqual(Array(5).fill(true));
});

it("holds the chart's objects and the user's own, all in the namespace and with the labels", () => {
  expect(objectsOf('shop').map(({ kind, metadata }) => [kind, metadata.namespace, metadata.labels.team])).toEqual(
    ['Certificate', 'Deployment', 'PodDisruptionBudget', 'Service'].map((kind) => [kind, 'shop', 'shop']),
  );
  expect(objectsOf('certificates')[0].metadata).not.toHaveProperty('namespace');
});

it('writes the same files again, and they pass check', async () => {
  const second = tempFolder();
  createApp(second).synth();
  expect(readTree(second)).toEqual(readTree(folder));
  expect((await cozy8s('check', '-f', folder)).exitCode).toBe(0);
});

describe('on an API server', () => {
  let server: ApiServer;
  beforeAll(async () => {
    server = await startApiServer();
    await server.installFluxCrds();
    await server.kubectl(['create', 'namespace', 'cozy-system']);
    for (const stage of STAGES) {
      const build = ['build', 'kustomization', `components-${stage}`, '--dry-run', '--namespace=cozy-system'];
      const built = await output('flux', [
        ...build,
        `--path=${path.join(folder, stage)}`,
        `--kustomization-file=${kustomizationFile(stage)}`,
      ]);
      await server.kubectl(['apply', '--server-side', '--validate=strict', '-f', '-'], built);
      if (stage.endsWith('-crds')) await server.kubectl(['wait', '--for=condition=Established', 'crd', '--all']);
    }
    // No controller runs, so nothing else would create them.
    for (const namespace of ['certificates', 'node-agent', 'shop'])
      await server.kubectl(['create', 'serviceaccount', 'default', `--namespace=${namespace}`]);
  });
  afterAll(() => server.stop());

  const admit = (workload: any, namespace: string) =>
    server.kubectl(
      ['create', '--dry-run=server', '--output=name', '-f', '-'],
      toYaml({
        apiVersion: 'v1',
        kind: 'Pod',
        metadata: { name: 'probe', namespace },
        spec: workload.spec.template.spec,
      }),
    );
  const workloads = () => STAGES.flatMap(objectsOf).filter((object) => object.spec?.template);

  it('applies every stage as Flux builds it', async () => {
    const names = await server.kubectl([
      'get',
      'authorities,certificates.certificates.example.com',
      '-A',
      '--output=name',
    ]);
    expect(names).toBe('authority.certificates.example.com/internal\ncertificate.certificates.example.com/shop\n');
  });

  it("admits every pod under its namespace's Pod Security level", async () => {
    const answers = await Promise.all(workloads().map((workload) => admit(workload, workload.metadata.namespace)));
    expect(answers).toEqual(Array(4).fill('pod/probe\n'));
  });

  it('would refuse them one level higher', async () => {
    const [, agent, , shop] = workloads();
    await expect(admit(agent, 'shop')).rejects.toThrow('violates PodSecurity "baseline');
    await expect(admit(shop, 'certificates')).rejects.toThrow('violates PodSecurity "restricted');
  });
});

import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { Agent, request } from 'node:https';
import { text } from 'node:stream/consumers';
import { load } from 'js-yaml';
import { ApiServer } from './api-server';
import { groupOf, Manifest } from '../../../src/core/manifest';
import { readInput } from '../../../src/manifests/read';
import { stageKustomization } from '../../../src/model/stage-files';
import { planStages } from '../../../src/model/stages';
import { resourceOf } from '../../../src/tools/kubectl';
import { application, tenant } from '../../support/objects';

/** The commit that the cluster has applied. */
export const APPLIED_COMMIT = '0123456789abcdef0123456789abcdef01234567';

const KINDS = {
  'kustomize.toolkit.fluxcd.io/v1': { Kustomization: 'kustomizations' },
  'source.toolkit.fluxcd.io/v1': { GitRepository: 'gitrepositories' },
  'helm.toolkit.fluxcd.io/v2': { HelmRelease: 'helmreleases' },
};
const READY = { conditions: [{ type: 'Ready', status: 'True' }] };
const REVISION = `main@sha1:${APPLIED_COMMIT}`;
/** The API server asks itself for these. */
const OWN_REQUESTS =
  /resource="(?:leases|endpoints|endpointslices|services|namespaces|servicecidrs|ipaddresses|configmaps)"/;

/** Tenants with a Redis each. */
export function tenantsWithRedis(count: number): object[] {
  return Array.from({ length: count }, (_, index) => [
    tenant(`t${index}`),
    application('Redis', 'cache', { replicas: 2 }, `tenant-t${index}`),
  ]).flat();
}

/** The flags with which `synth` writes the stages that `fillHealthy` reports as applied. */
export const DELIVERY_FLAGS = ['--flux-source', 'fleet', '--flux-path', 'clusters/prod'];

/** Installs Flux's kinds without a schema or a status subresource, so that one request writes an object with its status. */
export async function installStatusKinds(server: ApiServer): Promise<void> {
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  const definitions = Object.entries(KINDS).flatMap(([apiVersion, kinds]) => {
    const [group, name] = apiVersion.split('/');
    return Object.entries(kinds).map(([kind, plural]) => ({
      apiVersion: 'apiextensions.k8s.io/v1',
      kind: 'CustomResourceDefinition',
      metadata: { name: `${plural}.${group}` },
      spec: {
        group,
        scope: 'Namespaced',
        names: { kind, plural },
        versions: [{ name, served: true, storage: true, schema }],
      },
    }));
  });
  await apply(server, definitions);
  await server.kubectl(['wait', '--for=condition=Established', '--timeout=120s', 'crd', '--all']);
}

/** Stores what Flux would leave once it has applied an output of tenants, and everything is ready. */
export async function fillHealthy(server: ApiServer, output: string): Promise<void> {
  const declared = readInput([output]).objects.map(({ manifest }) => manifest);
  const delivery = { source: { kind: 'GitRepository', name: 'fleet' }, path: 'clusters/prod' };
  const stages = [{ name: 'flux', after: [], wait: false, objects: [] }, ...planStages(declared).stages];
  const source = {
    apiVersion: 'source.toolkit.fluxcd.io/v1',
    kind: 'GitRepository',
    metadata: { name: 'fleet', namespace: 'cozy-system' },
  };
  const namespaces = new Set(['cozy-system', ...declared.flatMap(({ metadata }) => metadata.namespace ?? [])]);
  await apply(
    server,
    Array.from(namespaces, (name) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } })),
  );
  await apply(server, [
    { ...source, status: { ...READY, artifact: { revision: REVISION } } },
    ...stages.map((stage) => ({
      ...stageKustomization(stage, delivery),
      status: { ...READY, lastAppliedRevision: REVISION },
    })),
    ...declared.map((object) => ({ ...object, status: READY })),
  ]);
}

/** How many reads the API server has answered, by its own count. */
export async function answeredReads(server: ApiServer): Promise<number> {
  const lines = (await server.kubectl(['get', '--raw=/metrics'])).split('\n');
  const reads = lines.filter(
    (line) => /^apiserver_request_total\{.*verb="(?:GET|LIST)"/.test(line) && !OWN_REQUESTS.test(line),
  );
  return reads.reduce((sum, line) => sum + Number(line.split(' ').pop()), 0);
}

/** Sends the requests itself and several at once. kubectl takes minutes for thousands of objects. */
async function apply(server: ApiServer, objects: readonly Manifest[]): Promise<void> {
  const config: any = load(readFileSync(server.kubeconfig, 'utf8'));
  const { server: address, 'certificate-authority': authority } = config.clusters[0].cluster;
  const agent = new Agent({ ca: readFileSync(authority), keepAlive: true, maxSockets: 16 });
  const headers = {
    authorization: `Bearer ${config.users[0].user.token}`,
    'content-type': 'application/apply-patch+yaml',
  };
  const send = async (object: Manifest) => {
    const { name, namespace } = object.metadata;
    const steps = [
      groupOf(object) ? 'apis' : 'api',
      object.apiVersion,
      ...(namespace ? ['namespaces', namespace] : []),
    ];
    const url = `${[address, ...steps, resourceOf(object).plural, name].join('/')}?fieldManager=kustomize-controller`;
    const [response] = await once(
      request(url, { method: 'PATCH', agent, headers }).end(JSON.stringify(object)),
      'response',
    );
    const answer = await text(response);
    if (response.statusCode >= 300) throw new Error(answer);
  };
  await Promise.all(objects.map(send)).finally(() => agent.destroy());
}

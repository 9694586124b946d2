import * as path from 'node:path';
import { Chart } from 'cdk8s';
import { ChartSource, GitRepository, HookPolicy, RenderedComponent, StagedApp } from '../../../src';
import { toYamlStream } from '../../../src/core/yaml-writer';
import { tempFolder } from '../../support/files';
import { conditionOf, eventually, get, kubectl, list, MINUTES, reconcile } from '../support/cluster';
import { TestFleet } from '../support/fleet';

/** As many as kustomize-controller has workers. */
const WAITING = ['one', 'two', 'three', 'four', 'five'].map((word) => `waiting-${word}`);

/**
 * A chart with an install hook, and a ConfigMap for its application. The test cluster finishes every pod of a Job, so
 * the hook is held up by a service account that does not exist.
 */
function chartWithHook(name: string, jobSpec: object): ChartSource {
  const pod = { serviceAccountName: name, restartPolicy: 'Never', containers: [{ name: 'hook', image: 'hook' }] };
  const hook = {
    apiVersion: 'batch/v1',
    kind: 'Job',
    metadata: { name, annotations: { 'helm.sh/hook': 'pre-install' } },
    spec: { ...jobSpec, template: { spec: pod } },
  };
  const objects = toYamlStream([hook, { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name } }]);
  const chart = `apiVersion: v2\nname: ${name}\nversion: 1.0.0\n`;
  return ChartSource.fromPath(tempFolder({ 'Chart.yaml': chart, 'templates/objects.yaml': objects }));
}

/** The hook of a component. Its name ends in a hash. */
async function hookOf(component: string): Promise<any> {
  return (await list('jobs')).find((each) => each.metadata.name.startsWith(`${component}-`));
}

/** Delivers components from a folder of their own in the fleet's repository. */
async function deliverComponents(fleet: TestFleet, folder: string, names: string[], jobSpec = {}): Promise<void> {
  const outdir = path.join(fleet.clone, folder);
  const repository = { source: GitRepository.fromName('fleet'), path: folder, namePrefix: `${folder}-` };
  const app = new StagedApp({ outdir, repository });
  const scope = new Chart(app, 'components');
  for (const name of names) {
    const chart = chartWithHook(name, jobSpec);
    new RenderedComponent(scope, name, { name, namespace: 'default', chart, hooks: HookPolicy.STAGE });
  }
  app.synth();
  await fleet.push();
  await fleet.applied();
  await fleet.run(['bootstrap', '-f', outdir, '--yes']);
}

/** Rendered components whose install hooks fail, or do not end. */
export function components(fleet: TestFleet): void {
  describe('rendered components', () => {
    test('a failed install hook keeps its application from being installed, also after Flux retries', async () => {
      await deliverComponents(fleet, 'hooks', ['failing'], { activeDeadlineSeconds: 20 });
      await eventually(async () => expect(conditionOf(await hookOf('failing'), 'Failed')?.status).toBe('True'));
      for (let retry = 0; retry < 3; retry++) {
        await reconcile('kustomization', 'hooks-failing-pre-1');
        await reconcile('kustomization', 'hooks-failing');
        const stage = await get('kustomization', 'hooks-failing-pre-1', 'cozy-system');
        expect(conditionOf(stage, 'Ready').status).not.toBe('True');
        expect(await get('configmap', 'failing')).toBeUndefined();
      }
    });

    test('the application is installed once the failed hook is deleted and succeeds', async () => {
      await kubectl(['create', 'serviceaccount', 'failing']);
      await eventually(async () => {
        // On a busy machine the new pod can miss its deadline too.
        const hook = await hookOf('failing');
        if (conditionOf(hook, 'Failed')) await kubectl(['delete', 'job', hook.metadata.name]);
        expect(await get('configmap', 'failing')).toBeDefined();
      });
    });

    test('five components that wait for their hooks do not stall the other stages', async () => {
      await deliverComponents(fleet, 'slow', WAITING);
      const hookUids = () => Promise.all(WAITING.map(async (name) => (await hookOf(name)).metadata.uid));
      const uids = await eventually(hookUids);

      fleet.declare({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'meanwhile', namespace: 'default' } });
      await fleet.sync();
      await fleet.applied(15 * MINUTES);
      expect(await get('configmap', 'meanwhile')).toBeDefined();
      for (const name of WAITING) expect(await get('configmap', name)).toBeUndefined();

      for (const name of WAITING) await kubectl(['create', 'serviceaccount', name]);
      for (const name of WAITING) await eventually(async () => expect(await get('configmap', name)).toBeDefined());
      expect(await hookUids()).toEqual(uids);
    }, 1_800_000);
  });
}

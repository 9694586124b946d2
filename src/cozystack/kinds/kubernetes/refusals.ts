import { customOidc } from '../shared/oidc';
import { unhealthyLimit, workerRefusals } from '../shared/workers';
import { Refusal } from '../../kind-description';
import { formatPath, JsonMap, listAt, mapAt, valueAt } from '../../../core/json';
import { show } from '../../../core/sensitive';

/** Each addon that needs another, and the setting that makes it so. */
const ADDON_NEEDS = [
  { addon: 'hami', needs: 'gpuOperator', when: ['enabled'] },
  { addon: 'ouroboros', needs: 'ingressNginx', when: ['enabled'] },
  {
    addon: 'ouroboros',
    needs: 'gatewayAPI',
    when: ['valuesOverride', 'ouroboros', 'controller', 'gatewayApi', 'enabled'],
  },
];

/** The values on which the templates of the Kubernetes chart fail. */
export function* refusals(values: JsonMap): Iterable<Refusal> {
  yield* missingAddons(values);
  yield* customOidc(values);
  yield* apiServerExtras(values);
  yield* unhealthyLimit(values, ['nodeHealthCheck']);
  for (const group of Object.keys(mapAt(values, ['nodeGroups']))) yield* workerRefusals(values, ['nodeGroups', group]);
}

function* missingAddons({ addons }: JsonMap): Iterable<Refusal> {
  const isOn = (...path: string[]) => /^(?:true|1|yes|on|y)$/i.test(String(valueAt(addons, path)));
  for (const { addon, needs, when } of ADDON_NEEDS) {
    if (!isOn(addon, ...when) || isOn(needs, 'enabled')) continue;
    const path = ['addons', addon, ...when];
    const problem = `sets ${formatPath(path)}, which needs the addon ${needs}`;
    yield [path, problem, `Set addons.${needs}.enabled too.`, 'missing-addon'];
  }
}

/** The volumes, mounts and flags that the user adds to the guest's API server. */
function* apiServerExtras(values: JsonMap): Iterable<Refusal> {
  const entries = (key: string) =>
    listAt(values, ['controlPlane', 'apiServer', key]).map(
      (item, index) => [['controlPlane', 'apiServer', key, index], item] as const,
    );
  const hasOidc = (valueAt(values, ['oidc', 'mode']) ?? 'None') !== 'None';
  const taken: unknown[] = ['talos-ca', 'talos-tls-cert', ...(hasOidc ? ['authentication-config'] : [])];
  const declared: unknown[] = [];
  for (const [path, volume] of entries('extraVolumes')) {
    const { name, ...sources } = mapAt(volume, []);
    if (!name || [...taken, ...declared].includes(name))
      yield [
        path,
        `has ${show(name)} for the name of ${formatPath(path)}`,
        'Give the volume a name that no other volume has.',
      ];
    if (!['configMap', 'secret'].includes(Object.keys(sources).join()))
      yield [path, `cannot have the volume ${formatPath(path)}`, 'Give it one source: a configMap or a secret.'];
    declared.push(name);
  }
  for (const [path, mount] of entries('extraVolumeMounts')) {
    const name = valueAt(mount, ['name']);
    if (!declared.includes(name)) yield [path, `mounts the unknown volume ${show(name)}`, 'Name one of extraVolumes.'];
  }
  for (const [path, flag] of hasOidc ? entries('extraArgs') : []) {
    if (/^--(?:oidc-|authentication-config)/.test(String(flag)))
      yield [path, `sets up OIDC both by oidc.mode and by ${formatPath(path)}`, 'Remove the flag.'];
  }
}

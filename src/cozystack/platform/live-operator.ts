import { resolveInstaller } from './installer';
import { disablesTelemetry, operatorArguments } from './operator-objects';
import { PlatformSettings } from './settings';
import { compact, JsonMap, listAt, mapAt, mapValues, sameJson, unlessEmpty, valueAt } from '../../core/json';
import { Manifest } from '../../core/manifest';
import { overlay } from '../../core/merge';
import { Annotations } from '../annotations';
import { flagValue, RELEASE_FLAGS } from '../release-settings';
import { withoutSample } from '../server-defaults';

const CONTAINER = ['spec', 'template', 'spec', 'containers', 0];

/** What the API server fills into the operator's Deployment. */
function deploymentDefaults(image: string) {
  const container = {
    env: [],
    resources: {},
    imagePullPolicy: /^[^:@]*(?::\d+\/[^:@]*)?$|:latest(?:@|$)/.test(image) ? 'Always' : 'IfNotPresent',
    terminationMessagePath: '/dev/termination-log',
    terminationMessagePolicy: 'File',
  };
  const pod = {
    containers: [container],
    dnsPolicy: 'ClusterFirst',
    restartPolicy: 'Always',
    schedulerName: 'default-scheduler',
    securityContext: {},
    serviceAccount: 'cozystack',
    terminationGracePeriodSeconds: 30,
  };
  return {
    progressDeadlineSeconds: 600,
    revisionHistoryLimit: 10,
    template: { metadata: { creationTimestamp: null }, spec: pod },
  };
}

/** The spec of the operator's Deployment, without the server's defaults and the mark of `kubectl rollout restart`. */
export function withoutDeploymentDefaults(spec: JsonMap): unknown {
  const annotations = mapAt(spec, ['template', 'metadata', 'annotations']);
  const isRestartMark = sameJson(Object.keys(annotations), ['kubectl.kubernetes.io/restartedAt']);
  const defaults = deploymentDefaults(String(valueAt({ spec }, [...CONTAINER, 'image'])));
  return withoutSample(spec, overlay(defaults, isRestartMark ? { template: { metadata: { annotations } } } : {}));
}

/** The release that an operator belongs to, where its Deployment tells. */
export function releaseOfOperator(operator: Manifest | undefined): string | undefined {
  const tag = /:(v\d+\.\d+\.\d+[\w.-]*)(?:@|$)/.exec(String(valueAt(operator, [...CONTAINER, 'image'])))?.[1];
  return operator?.metadata.annotations?.[Annotations.cozystackVersion] ?? tag;
}

/** The installer values that give an operator's image, arguments and environment, less those that go without saying. */
export function installerValuesOf(operator: Manifest, platform: PlatformSettings): JsonMap {
  const args = operatorArguments(operator);
  const variable = (name: string) => {
    const entry = listAt(operator, [...CONTAINER, 'env']).find((each) => valueAt(each, ['name']) === name);
    return valueAt(entry, ['value']);
  };
  const [host, port] = [variable('KUBERNETES_SERVICE_HOST'), variable('KUBERNETES_SERVICE_PORT')];
  const variant = host === undefined ? 'hosted' : host === 'localhost' && port === '7445' ? 'talos' : 'generic';
  const platformSourceUrl = flagValue(args, '--platform-source-url');
  const found: JsonMap = {
    variant,
    image: valueAt(operator, [...CONTAINER, 'image']),
    platformVersion: variable('COZYSTACK_VERSION'),
    disableTelemetry: disablesTelemetry(args) || undefined,
    ...Object.fromEntries(RELEASE_FLAGS.map(({ flag, value }) => [value, flagValue(args, flag)])),
    platformSourceUrl,
    platformSourceRef: flagValue(args, '--platform-source-ref') ?? '',
    platformSourceSecret: flagValue(args, '--platform-source-secret'),
  };
  // The default ref follows from the URL, and the default address from the variant.
  const implied = resolveInstaller({ cozystackOperator: compact({ platformSourceUrl }) }, platform).operator;
  const defaults: JsonMap = {
    ...resolveInstaller({}, platform).operator,
    platformSourceRef: implied.platformSourceRef,
  };
  const { apiServer } = resolveInstaller({ cozystackOperator: { variant } }, platform);
  const hasOwnAddress = variant === 'generic' && (apiServer?.host !== host || apiServer?.port !== port);
  return compact({
    cozystackOperator: unlessEmpty(
      compact(mapValues(found, (value, key) => (value === defaults[key] ? undefined : value))),
    ),
    cozystack: hasOwnAddress ? compact({ apiServerHost: host, apiServerPort: port }) : undefined,
  });
}

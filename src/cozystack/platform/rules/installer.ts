import { knowsPlatformChart } from '../../../catalog/kept-charts';
import { Fault, Finding, findingsOf } from '../../../core/diagnostic';
import { parseDuration } from '../../../core/duration';
import { Path, valueAt } from '../../../core/json';
import { isDnsSubdomain } from '../../../core/names';
import { show } from '../../../core/sensitive';
import { NETWORKING } from '../component-values';
import { isHost, isPort } from '../endpoint';
import { INSTALLER, INSTALLER_VARIANTS, OperatorValues } from '../installer';
import { PlatformPlan } from '../plan';
import { PLATFORM, VALUES_PATH } from '../settings';
import { parseSourceRef, sourceKindOf } from '../source-ref';
import { RELEASE_FLAGS } from '../../release-settings';

/** The operator will start, reach the API server, and find its packages. */
export function* installerRules(plan: PlatformPlan): Iterable<Finding> {
  yield* findingsOf(INSTALLER, operatorFaults(plan.installer.operator), ['cozystackOperator']);
  yield* findingsOf(INSTALLER, addressFaults(plan));
  if (plan.mode === 'managed') return;
  const { values, catalog, given } = plan.settings;
  if (!knowsPlatformChart(catalog)) {
    const message = `expanded mode does not support the platform chart of ${catalog.version}, because the catalog does not hold its templates`;
    yield {
      code: 'managed-mode-only',
      object: PLATFORM,
      message,
      next: "Import the release again from a whole checkout, or use managed mode: --mode managed, or the Platform's prop mode.",
    };
  }
  const { kind, namespace, name } = values.sourceRef;
  if (!plan.source || (valueAt(given, ['sourceRef', 'kind']) && kind !== plan.source.kind)) {
    const message = `sourceRef names the ${kind} ${namespace}/${name}, which is not declared`;
    const next = "Declare that source, so that cozy8s can copy its spec, or set the installer's platformSourceUrl.";
    yield { code: 'invalid-source', object: PLATFORM, path: [...VALUES_PATH, 'sourceRef'], message, next };
  }
}

function* operatorFaults(operator: OperatorValues): Iterable<Fault> {
  const fault = (code: Fault['code'], key: keyof OperatorValues, next: string): Fault => ({
    code,
    path: [key],
    message: `the installer's ${key} is ${show(operator[key])}`,
    next,
  });
  const kind = sourceKindOf(operator.platformSourceUrl);
  if (!kind)
    yield fault('invalid-source', 'platformSourceUrl', 'It must begin with oci://, https://, http:// or ssh://.');
  for (const objection of kind ? parseSourceRef(operator.platformSourceRef ?? '', kind).objections : []) {
    yield fault('invalid-source', 'platformSourceRef', objection);
  }
  if (operator.platformSourceSecret && !isDnsSubdomain(operator.platformSourceSecret)) {
    yield fault('invalid-name', 'platformSourceSecret', 'It must be the name of a Secret in cozy-system.');
  }
  if (!/^\S+$/.test(operator.image)) yield fault('invalid-value', 'image', 'It must be an image reference.');
  for (const { setting, value: key } of RELEASE_FLAGS) {
    const text = String(operator[key] ?? '');
    if (text === '') continue;
    if (setting === 'maxHistory') {
      if (!/^(?:0|[1-9]\d*)$/.test(text))
        yield fault('invalid-value', key, 'It must be a whole number, 0 for no limit.');
    } else if (!((parseDuration(text) ?? 0) > 0)) {
      yield fault('invalid-value', key, 'It must be a positive duration such as 30s or 1h30m, or the operator exits.');
    }
  }
}

function* addressFaults({ installer, settings, packages }: PlatformPlan): Iterable<Fault> {
  const { apiServer, operator, given } = installer;
  const { system } = settings.values.bundles;
  const at = (key: string): Path => ['cozystack', key];
  if (system.enabled && operator.variant !== (INSTALLER_VARIANTS[system.variant] ?? operator.variant)) {
    const message = `the installer's variant is ${operator.variant}, but the system variant ${system.variant} goes with ${INSTALLER_VARIANTS[system.variant]}`;
    yield {
      code: 'installer-mismatch',
      path: ['cozystackOperator', 'variant'],
      message,
      next: 'Leave the variant out, and it follows the platform.',
    };
  }
  if (operator.variant !== 'generic' || !apiServer) {
    if (valueAt(given, at('apiServerHost'))) {
      yield {
        code: 'no-effect',
        path: at('apiServerHost'),
        message: `the installer's variant ${operator.variant} does not read apiServerHost`,
        next: 'Remove it.',
      };
    }
    return;
  }
  // Where Cilium needs the endpoint too, its absence is reported once, as a fault of the platform's values.
  if (apiServer.host === '' && !packages.get(NETWORKING)?.variant?.endsWith('-generic')) {
    const next = "Set the platform's publishing.apiServerEndpoint, or the installer's cozystack.apiServerHost.";
    yield {
      code: 'api-address-required',
      path: at('apiServerHost'),
      message: 'the generic installer has no API server address',
      next,
    };
  }
  if (apiServer.host !== '' && !isHost(apiServer.host)) {
    const message = `the installer's apiServerHost is ${show(apiServer.host)}`;
    yield {
      code: 'invalid-address',
      path: at('apiServerHost'),
      message,
      next: 'It must be a host name or an IP address, with no scheme or port.',
    };
  }
  if (!isPort(apiServer.port)) {
    yield {
      code: 'invalid-address',
      path: at('apiServerPort'),
      message: `the installer's apiServerPort is ${show(apiServer.port)}`,
      next: 'It must be from 1 to 65535.',
    };
  }
}

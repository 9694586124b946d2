import { devNull } from 'node:os';
import { runProgram, runProgramSync, RunOptions, RunResult } from './process';
import { DiagnosticError, Fault } from '../core/diagnostic';
import { JsonMap } from '../core/json';
import { toYaml } from '../core/yaml-writer';
import { hideQuotedCredentials } from '../core/secrets/masker';

/** The program's name. */
export const HELM = 'helm';

/** The Kubernetes version that charts are told by default. Helm's own default would follow its binary. */
export const DEFAULT_KUBE_VERSION = '1.33.12';

/** Arguments and options for `runProgram` or `runProgramSync`: `runProgram(HELM, ...helmTemplate(request))`. */
export type HelmCall = [args: string[], options: RunOptions];

/** What to render. */
export interface TemplateRequest {
  /** The absolute path of a chart's folder or archive. Anything else, Helm would look for in a repository. */
  readonly chart: string;
  readonly releaseName: string;
  readonly namespace: string;
  readonly values: JsonMap;
  readonly kubeVersion?: string;
  readonly apiVersions?: readonly string[];
  /** Whether the files in `crds/` are printed. By default they are. */
  readonly includeCrds?: boolean;
  /** The URL of a server on loopback that answers `lookup`. Without one, `lookup` finds nothing. */
  readonly server?: string;
  /** Further flags of `helm template`. */
  readonly flags?: readonly string[];
}

/** The environment in which Helm can find no cluster. Its repositories and registry logins stay the user's. */
export function helmEnvironment(): Record<string, string | undefined> {
  // KUBERNETES_* is how a client finds the cluster that it runs in.
  const leadsToCluster = /^(?:HELM_KUBE|HELM_NAMESPACE$|HELM_DRIVER|HELM_DEBUG$|KUBERNETES_)/;
  const dropped = Object.keys(process.env).filter((name) => leadsToCluster.test(name));
  return { ...Object.fromEntries(dropped.map((name) => [name, undefined])), KUBECONFIG: devNull };
}

/** A call of `helm template`. The values go to its standard input, and so never reach a file or the process list. */
export function helmTemplate(request: TemplateRequest): HelmCall {
  const { kubeVersion = DEFAULT_KUBE_VERSION, apiVersions = [], includeCrds = true, server, flags = [] } = request;
  const args = [
    'template',
    `--namespace=${request.namespace}`,
    '--values=-',
    `--kube-version=${kubeVersion}`,
    ...apiVersions.map((version) => `--api-versions=${version}`),
    ...(includeCrds ? ['--include-crds'] : []),
    ...(server ? ['--dry-run=server', `--kube-apiserver=${server}`, '--disable-openapi-validation'] : []),
    ...flags,
    '--',
    request.releaseName,
    request.chart,
  ];
  // The process is short-lived, so collecting garbage before memory gets tight only costs time.
  const env = { ...helmEnvironment(), GOGC: 'off', GOMEMLIMIT: '192MiB' };
  return [args, { input: toYaml(request.values), env }];
}

/**
 * Helm's own error, on one line, without its warnings and its advice to use `--debug`.
 * @param values what Helm was given. It quotes a value that it fails on, so their credentials are hidden.
 */
export function helmError({ stderr, status }: Pick<RunResult, 'stderr' | 'status'>, values?: unknown): string {
  const start = stderr.search(/^Error: /m);
  const lines = hideQuotedCredentials(stderr.slice(Math.max(0, start)), values).split('\n');
  const said = lines.map((line) => line.trim()).filter((line) => line !== '' && !line.startsWith('Use --debug'));
  return said.join(' ') || (status === null ? 'helm was ended by a signal' : `helm exited with ${status}`);
}

const versionCall = (): HelmCall => [['version', '--template={{.Version}}'], { env: helmEnvironment() }];

/** The version of the user's Helm, such as `4.1.1`. */
export async function helmVersion(): Promise<string> {
  return versionIn(await runProgram(HELM, ...versionCall()));
}

/** The same for constructs, which cannot wait. */
export function helmVersionSync(): string {
  return versionIn(runProgramSync(HELM, ...versionCall()));
}

function versionIn(result: RunResult): string {
  const version = /^v?(\d+\.\d+\S*)/.exec(result.stdout.toString())?.[1];
  if (result.ok && version) return version;
  const message = `helm version failed: ${helmError(result)}`;
  throw new DiagnosticError({ code: 'missing-program', message, next: 'Install Helm 4.1 and run again.' });
}

/** A warning where this Helm is known to render otherwise than the one inside Cozystack's helm-controller. */
export function helmVersionFaults(version: string): Fault[] {
  const [major, minor] = version.split('.').map((part) => parseInt(part, 10));
  if (major < 4 || (major === 4 && minor < 2)) return [];
  return [
    {
      code: 'helm-version-differs',
      message: `Helm ${version} treats null in a chart's values differently from the cluster's Helm, so some rendered objects differ from the cluster's`,
      next: 'Use Helm 4.1 or 3.19 to see what the cluster will get.',
    },
  ];
}

import { ApiServer } from './api-server';
import { toYamlStream } from '../../../src/core/yaml-writer';

/** Does by hand what the operator, Flux and the charts would do, since no controller runs beside the API server. */
export class StandIn {
  constructor(private readonly server: ApiServer) {}

  /** An object, with its managed fields. Undefined where there is none. */
  public async get(kind: string, name: string, namespace = 'cozy-system'): Promise<any> {
    const flags = ['--ignore-not-found', '--show-managed-fields', '-o', 'json'];
    const text = await this.server.kubectl(['get', kind, name, '-n', namespace, ...flags]);
    return text === '' ? undefined : JSON.parse(text);
  }

  /** Applies objects under a manager's name. */
  public async apply(manager: string, ...objects: object[]): Promise<void> {
    const flags = ['--server-side', '--force-conflicts', '--validate=false', `--field-manager=${manager}`];
    await this.server.kubectl(['apply', ...flags, '-f', '-'], toYamlStream(objects));
  }

  /** Creates a namespace. */
  public namespace(name: string): Promise<void> {
    return this.apply('helm-controller', { apiVersion: 'v1', kind: 'Namespace', metadata: { name } });
  }

  /** Writes an object's status, as seen at its present generation. */
  public async status(kind: string, name: string, namespace: string, status: object): Promise<void> {
    const { generation } = (await this.get(kind, name, namespace)).metadata;
    const patch = JSON.stringify({
      status: { ...(kind === 'job' ? {} : { observedGeneration: generation }), ...status },
    });
    await this.server.kubectl([
      'patch',
      kind,
      name,
      '-n',
      namespace,
      '--subresource=status',
      '--type=merge',
      '-p',
      patch,
    ]);
  }

  /** Reports on a Flux object. */
  public ready(kind: string, name: string, namespace = 'cozy-system', failure?: string): Promise<void> {
    const outcome = failure ? { status: 'False', reason: 'Failed' } : { status: 'True', reason: 'Succeeded' };
    const condition = {
      type: 'Ready',
      message: failure ?? 'ok',
      lastTransitionTime: '2026-01-01T00:00:00Z',
      ...outcome,
    };
    return this.status(kind, name, namespace, { conditions: [condition] });
  }

  /** Starts the operator, which brings Flux. */
  public async startOperator(): Promise<void> {
    const running = { replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1 };
    await this.status('deployment', 'cozystack-operator', 'cozy-system', running);
    await this.server.installFluxCrds();
    await this.namespace('cozy-fluxcd');
    const labels = { app: 'flux' };
    await this.apply('cozystack-operator', {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: { name: 'flux', namespace: 'cozy-fluxcd' },
      spec: {
        selector: { matchLabels: labels },
        template: { metadata: { labels }, spec: { containers: [{ name: 'flux', image: 'flux' }] } },
      },
    });
    await this.status('deployment', 'flux', 'cozy-fluxcd', running);
  }

  /** Ends a Job. */
  public endJob(name: string, failure?: string): Promise<void> {
    const time = '2026-01-01T00:00:00Z';
    const types = failure ? ['FailureTarget', 'Failed'] : ['SuccessCriteriaMet', 'Complete'];
    const conditions = types.map((type) => ({ type, status: 'True', reason: failure }));
    return this.status('job', name, 'cozy-system', {
      startTime: time,
      completionTime: failure ? undefined : time,
      conditions,
    });
  }
}

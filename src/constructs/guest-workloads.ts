import { Chart } from 'cdk8s';
import { Construct } from 'constructs';
import { Application } from './application';
import { AppState } from './private/app-state';
import { GuestContents } from './private/guest-contents';
import { misuse, requirePlain } from './private/props';
import { Tenant } from './tenant';
import { isDnsSubdomain } from '../core/names';
import { show } from '../core/sensitive';
import { GUEST_KIND, guestId, guestStageName } from '../cozystack/guests';

/** Properties of a `GuestWorkloads`. */
export interface GuestWorkloadsProps {
  /** The guest cluster: an `apps.Kubernetes`, or the name of one that is declared elsewhere, such as `main`. */
  readonly cluster: Application | string;

  /**
   * The tenant of a cluster that is given by name: a `Tenant`, or a namespace such as `tenant-shop`.
   * @default - the nearest enclosing `Tenant`, otherwise the namespace of the enclosing cdk8s chart
   */
  readonly tenant?: Tenant | string;

  /**
   * The namespace in the guest cluster, for objects that name none. It is created there, unless you declare it yourself.
   * @default 'default'
   */
  readonly namespace?: string;

  /**
   * Labels for every object inside.
   * @default - none
   */
  readonly labels?: Record<string, string>;

  /**
   * The DNS domain of the host cluster, which is added to an application's `host` so that it resolves from the guest.
   * @default - the platform's `networking.clusterDomain`, or `cozy.local` in an app without a platform
   */
  readonly hostClusterDomain?: string;

  /**
   * Which of the guest's kubeconfigs Flux uses, as a key of the Secret `cluster.kubeconfig`.
   * @default 'super-admin.conf' - which has the cluster's public address
   */
  readonly kubeconfigKey?: string;
}

/**
 * A cdk8s chart whose objects go to a tenant's own Kubernetes cluster, and not to the host.
 *
 * The objects get a stage of their own, which Flux on the host applies through the guest's kubeconfig. Without Flux, apply
 * that folder with kubectl. Inside, an application's `host` resolves from the guest, and a Secret such as that of
 * `passwordOf()` is copied from the host on the cluster. It needs a `StagedApp` or a `Fleet`.
 */
export class GuestWorkloads extends Chart {
  /** The name of the stage, and of its folder, such as `guest-shop--main`. */
  public readonly stageName: string;

  private readonly secrets = new Map<string, string[]>();

  constructor(scope: Construct, id: string, props: GuestWorkloadsProps) {
    super(scope, id, { namespace: props?.namespace ?? 'default', labels: props?.labels });
    requirePlain(this, props, 'cluster', 'tenant', 'namespace', 'hostClusterDomain', 'kubeconfigKey');
    if (!AppState.of(this).isStaged) {
      const message = "a plain App would write a guest cluster's objects among those of the host";
      throw misuse(this, { code: 'invalid-guest', message, next: 'Use a StagedApp in place of the App.' });
    }
    const guest = this.guestOf(scope, props);
    const { hostClusterDomain, kubeconfigKey } = props;
    if (hostClusterDomain !== undefined && !isDnsSubdomain(hostClusterDomain)) {
      const message = `hostClusterDomain is ${show(hostClusterDomain)}`;
      throw misuse(this, { code: 'invalid-value', message, next: 'Give a domain such as cozy.local.' });
    }
    this.stageName = guestStageName(guest);
    GuestContents.of(this, guest).add({ chart: this, secrets: this.secrets, hostClusterDomain, kubeconfigKey });
  }

  /**
   * Copies keys of a Secret from the tenant's namespace on the host into this chart's namespace, under the same name.
   *
   * An output such as `db.passwordOf('app')` needs no such call. Use it for any other Secret, and to name the keys of a
   * Secret that is used as a whole, such as `db.credentials` in `envFrom`.
   */
  public copySecret(name: string, keys: string[]): void {
    if (typeof name !== 'string' || !Array.isArray(keys) || keys.length === 0) {
      const message = "copySecret() needs a Secret's name and at least one key";
      throw misuse(this, { code: 'missing-value', message, next: "Write copySecret(db.credentials.name, ['app'])." });
    }
    this.secrets.set(name, [...(this.secrets.get(name) ?? []), ...keys]);
  }

  private guestOf(scope: Construct, props: GuestWorkloadsProps): string {
    const cluster = props?.cluster;
    if (typeof cluster === 'string') {
      const inChart = scope.node.scopes.some((each) => Chart.isChart(each));
      const tenant = props.tenant ?? (inChart ? Tenant._around(this.node.scope as Construct) : '');
      if (tenant !== '') return guestId(typeof tenant === 'string' ? tenant : tenant.namespace, cluster);
      const message = `the tenant of the guest cluster ${cluster} is not known`;
      throw misuse(this, { code: 'missing-value', message, next: 'Give it the prop tenant.' });
    }
    if (cluster?.kind === GUEST_KIND) return guestId(cluster.namespace, cluster.name);
    const message = `the prop cluster is ${cluster ? `a ${cluster.kind}` : 'missing'}`;
    throw misuse(this, { code: 'wrong-reference', message, next: 'Give an apps.Kubernetes, or the name of one.' });
  }
}

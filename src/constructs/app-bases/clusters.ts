import type { ISecret } from 'cdk8s-plus-28';
import { Construct } from 'constructs';
import { ApplicationBase } from './application-base';
import { ApplicationProps } from '../application';

/** Mirrors packages/apps/kubernetes. */
export abstract class KubernetesBase extends ApplicationBase {
  /** The host under which the cluster's API is published, on port 443. */
  public get publicHost(): string {
    return this._publicHost((domain) => `${this.releaseName}.${domain}`);
  }

  /** The Secret with the administrator's kubeconfig: `admin.conf` from outside, `admin.svc` from the tenant's pods. */
  public get kubeconfig(): ISecret {
    return this._secret(`${this.releaseName}-admin-kubeconfig`);
  }
}

/** Mirrors packages/apps/kubernetes-nodes. */
export abstract class KubernetesNodesBase extends ApplicationBase {
  constructor(scope: Construct, id: string, props: ApplicationProps & { readonly cluster?: unknown }) {
    const { cluster } = props;
    const byName = { ...props, cluster: cluster instanceof KubernetesBase ? cluster.name : cluster };
    super(scope, id, byName);
    if (cluster instanceof KubernetesBase) this._requireNeighbour(`the cluster ${cluster.name}`, cluster.namespace);
  }
}

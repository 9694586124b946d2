import { Construct } from 'constructs';
import { Kubernetes } from '../apps/kubernetes';
import { ApplicationBase } from './application-base';
import { ApplicationProps } from '../application';

/** Lets `cluster` be a `Kubernetes` construct. */
export abstract class KubernetesNodesBase extends ApplicationBase {
  constructor(scope: Construct, id: string, props: ApplicationProps & { readonly cluster?: unknown }) {
    const { cluster } = props;
    const byName = { ...props, cluster: cluster instanceof Kubernetes ? cluster.name : cluster };
    super(scope, id, byName);
    if (cluster instanceof Kubernetes) this._requireNeighbour(`the cluster ${cluster.name}`, cluster.namespace);
  }
}

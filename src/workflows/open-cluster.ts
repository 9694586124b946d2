import { Listener } from './listener';
import { withoutCredentials } from '../core/secrets/urls';
import { Kubectl, KubeTarget } from '../tools/kubectl';

/** Names the context, and makes sure that its cluster answers. */
export async function openCluster({ kubeconfig, context }: KubeTarget, listener: Listener): Promise<Kubectl> {
  const kubectl = await Kubectl.open({ kubeconfig, context });
  listener.onProgress?.(`Context ${kubectl.context}, at ${withoutCredentials(kubectl.server)}`);
  await kubectl.ping();
  return kubectl;
}

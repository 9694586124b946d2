import { Invocation } from '../cli/io';
import { printable } from '../core/diagnostic';
import { withoutCredentials } from '../review/secrets';
import { Kubectl, KubeTarget } from '../tools/kubectl';

/** Names the context, and makes sure that its cluster answers. */
export async function openCluster({ kubeconfig, context }: KubeTarget, { stderr }: Invocation): Promise<Kubectl> {
  const kubectl = await Kubectl.open({ kubeconfig, context });
  stderr.write(`${printable(`Context ${kubectl.context}, at ${withoutCredentials(kubectl.server)}`)}\n`);
  await kubectl.ping();
  return kubectl;
}

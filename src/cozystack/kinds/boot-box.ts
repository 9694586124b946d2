import { KindDescription } from '../kind-description';
import { ROOT_NAMESPACE } from '../../catalog/conventions';

/** Mirrors packages/extra/bootbox. */
export const description: KindDescription = {
  kind: 'BootBox',
  summary: 'Boots bare-metal machines over the network. It must be named `bootbox`, in the root tenant.',
  fixedName: 'bootbox',
  fixedNamespace: ROOT_NAMESPACE,
};

import { addresses, ADDRESS, commaSeparated, RANGE } from './shared/addresses';
import { KindDescription } from '../kind-description';
import { ROOT_NAMESPACE } from '../../catalog/conventions';

/** Mirrors packages/extra/bootbox. */
export const description: KindDescription = {
  kind: 'BootBox',
  summary: 'Boots bare-metal machines over the network. It must be named `bootbox`, in the root tenant.',
  fixedName: 'bootbox',
  fixedNamespace: ROOT_NAMESPACE,
  *refusals(values) {
    if (values.whitelistHTTP) yield* addresses(values, 'whitelist.*', commaSeparated(RANGE));
    for (const key of ['address', 'gateway', 'netmask']) yield* addresses(values, `machines.*.ip.${key}`, ADDRESS);
  },
};

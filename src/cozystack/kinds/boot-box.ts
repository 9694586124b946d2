import { addresses, ADDRESS, commaSeparated, RANGE } from './shared/addresses';
import { KindDescription } from '../kind-description';
import { ROOT_NAMESPACE } from '../../catalog/conventions';
import { longerWhitelist } from './shared/concerns';
import { turnsOff } from './shared/changes';

/** Mirrors packages/extra/bootbox. */
export const description: KindDescription = {
  kind: 'BootBox',
  summary: 'Boots bare-metal machines over the network. It must be named `bootbox`, in the root tenant.',
  manualPage: 'operations/services/bootbox',
  fixedName: 'bootbox',
  fixedNamespace: ROOT_NAMESPACE,
  *refusals(values) {
    if (values.whitelistHTTP) yield* addresses(values, 'whitelist.*', commaSeparated(RANGE));
    for (const key of ['address', 'gateway', 'netmask']) yield* addresses(values, `machines.*.ip.${key}`, ADDRESS);
  },
  concerns: [
    longerWhitelist(/^whitelist$/),
    { path: /^whitelistHTTP$/, when: turnsOff, kind: 'exposure', outcome: 'Every address can connect over HTTP.' },
  ],

  fieldDocs: {
    machines:
      'The physical machines to boot over the network. Each becomes a Tinkerbell `Hardware` with a DHCP reservation.',
    'machines.*.arch': "The machine's processor architecture, such as `x86_64`.",
    'machines.*.hostname': 'The host name that DHCP gives the machine. It also names its `Hardware` object.',
    'machines.*.ip':
      'The address that DHCP reserves for the machine. Every interface in `mac` is offered the same one.',
    'machines.*.ip.address': "The machine's IPv4 address, such as `192.0.2.10`.",
    'machines.*.ip.gateway': 'The default gateway that DHCP announces to the machine.',
    'machines.*.ip.netmask': "The mask of the machine's network, such as `255.255.255.0`.",
    'machines.*.leaseTime': 'How long a DHCP lease lasts, in seconds.',
    'machines.*.mac': "The hardware addresses of the machine's network interfaces, by which DHCP recognizes it.",
    'machines.*.nameServers': 'The DNS servers that DHCP announces to the machine.',
    'machines.*.timeServers': 'The NTP servers that DHCP announces to the machine.',
    'machines.*.uefi': 'Whether the machine boots with UEFI instead of a BIOS.',
  },
};

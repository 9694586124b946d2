import { Item } from './items';
import { Pool, QuotaUse } from './pools';
import { own } from '../../core/json';
import { listed } from '../../core/wording';

const LABELS: Readonly<Record<string, string>> = {
  'limits.cpu': 'CPU',
  'requests.cpu': 'CPU requests',
  'limits.memory': 'memory',
  'requests.memory': 'memory requests',
  'requests.storage': 'storage',
  'services.loadbalancers': 'load balancers',
  'limits.ephemeral-storage': 'ephemeral storage',
  'requests.ephemeral-storage': 'ephemeral storage requests',
  persistentvolumeclaims: 'volumes',
};

const BYTE_UNITS = ['Ki', 'Mi', 'Gi', 'Ti', 'Pi'];
const MOST_ITEMS_NAMED = 3;

/** A resource's name for people. */
export function labelOf(resource: string): string {
  return own(LABELS, resource) ?? resource.replace(/^requests\./, '');
}

/** The unit in which a resource is counted. */
export function unitOf(resource: string): 'bytes' | 'cores' | 'count' {
  if (/^(?:limits|requests)\.(?:memory|storage|ephemeral-storage|hugepages-\w+)$/.test(resource)) return 'bytes';
  return /^(?:limits|requests)\.cpu$/.test(resource) ? 'cores' : 'count';
}

/** An amount for people, with at most two decimals of a binary unit. */
export function formatAmount(resource: string, amount: number): string {
  const power =
    unitOf(resource) === 'bytes' ? BYTE_UNITS.filter((_, index) => amount >= 1024 ** (index + 1)).length - 1 : -1;
  return power < 0 ? String(amount) : `${Number((amount / 1024 ** (power + 1)).toFixed(2))}${BYTE_UNITS[power]}`;
}

/** An amount with its resource: `3 CPU`, `20Gi of storage`. */
export function amountPhrase(resource: string, amount: number): string {
  return `${formatAmount(resource, amount)} ${unitOf(resource) === 'bytes' ? 'of ' : ''}${labelOf(resource)}`;
}

/** Why a limit is exceeded. It continues a sentence that begins with the tenant. */
export function describeExcess(pool: Pool, quota: QuotaUse): string {
  const largest = ranked(pool, quota, 'use');
  const names = largest.slice(0, MOST_ITEMS_NAMED).map((item) => withAmount(pool, item, quota));
  return `${demand(pool, quota, 'but')}. Largest: ${listed(names)}`;
}

/** Why a limit leaves no room to start. It continues a sentence that begins with the tenant. */
export function describeTightness(pool: Pool, quota: QuotaUse): string {
  const [item] = ranked(pool, quota, 'temporary');
  const reason =
    /storage$|claims$/.test(quota.key) && quota.key !== 'ephemeral-storage' ? 'a disk is imported' : 'a Job runs';
  const more = formatAmount(quota.resource, quota.temporary);
  return `${demand(pool, quota, 'and')}. ${nameOf(pool, item)} needs ${more} more while ${reason}`;
}

function demand({ members }: Pool, { resource, key, limit, used, reserved }: QuotaUse, link: 'and' | 'but'): string {
  const shown = (amount: number) => formatAmount(resource, amount);
  const isDerived = resource.startsWith('requests.') && own(LABELS, `limits.${key}`) !== undefined;
  return [
    `needs ${amountPhrase(resource, used)}`,
    members.length > 1 ? ' together with the tenants below it' : '',
    isDerived
      ? `, ${link} its ${key} quota allows ${shown(limit)} after the allocation ratio`
      : `, ${link} its quota is ${shown(limit)}`,
    reserved > 0 ? `, of which child tenants reserve ${shown(reserved)}` : '',
  ].join('');
}

function ranked({ items }: Pool, { resource }: QuotaUse, figure: 'use' | 'temporary'): Item[] {
  const amountOf = (item: Item) => item.footprint[figure][resource] ?? 0;
  return items.filter(amountOf).sort((a, b) => amountOf(b) - amountOf(a));
}

function withAmount(pool: Pool, item: Item, { resource }: QuotaUse): string {
  return `${nameOf(pool, item)} ${formatAmount(resource, item.footprint.use[resource])}`;
}

function nameOf({ members }: Pool, { kind, name, namespace }: Item): string {
  return `${kind} ${namespace === members[0] ? '' : `${namespace}/`}${name}`;
}

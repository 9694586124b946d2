import { MAIN_RESOURCES } from './columns';
import { UsageLayout } from './text';
import { unique } from '../../core/collections';
import { ItemUsage, TenantUsage, UsageReport } from '../../model/usage/report';
import { unitOf } from '../../model/usage/wording';

type Cell = string | number | boolean | undefined;

const COLUMNS = 'cluster namespace kind name resource unit use maximum own quota used reserved verdict complete';

/** Reports as RFC 4180 has it, with a row for each tenant and resource. Amounts are plain numbers. */
export function usageAsCsv(reports: readonly UsageReport[], { applications }: UsageLayout): string {
  const rows = reports.flatMap(({ cluster, tenants }) =>
    tenants.flatMap((tenant) =>
      [...tenantRows(tenant), ...(applications ? tenant.items.flatMap(itemRows) : [])].map((row) => [
        cluster,
        tenant.namespace,
        ...row,
      ]),
    ),
  );
  return [COLUMNS.split(' '), ...rows].map((row) => `${row.map(field).join(',')}\r\n`).join('');
}

function tenantRows({ name, use, maximum, own, quotas, isComplete }: TenantUsage): Cell[][] {
  const others = [...Object.keys(maximum), ...quotas.map(({ resource }) => resource)].sort();
  return unique([...MAIN_RESOURCES, ...others]).map((resource) => {
    const { limit, used, reserved, verdict } = quotas.find((each) => each.resource === resource) ?? {};
    const amounts = [use, maximum, own].map((each) => each[resource] ?? 0);
    return ['Tenant', name, resource, unitOf(resource), ...amounts, limit, used, reserved, verdict, isComplete];
  });
}

function itemRows({ kind, name, use, maximum, unseen }: ItemUsage): Cell[][] {
  return unique([...MAIN_RESOURCES, ...Object.keys(maximum).sort()]).map((resource) => {
    const amounts = [use, maximum, use].map((each) => each[resource] ?? 0);
    return [kind, name, resource, unitOf(resource), ...amounts, '', '', '', '', unseen.length === 0];
  });
}

/** A spreadsheet runs a text that begins like a formula, unless an apostrophe comes first. */
function field(cell: Cell = ''): string {
  if (typeof cell !== 'string') return String(cell);
  const text = /^\s*[=+\-@]|^[\t\r]/.test(cell) ? `'${cell}` : cell;
  return /[",;\r\n\t]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

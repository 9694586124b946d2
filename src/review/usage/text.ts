import picocolors from 'picocolors';
import { depthOf, headingOf, resourcesOf, unseenLines, usageVerdict } from './columns';
import { printable } from '../../core/diagnostic';
import { QuotaUse } from '../../model/usage/pools';
import { ItemUsage, TenantUsage, UsageReport } from '../../model/usage/report';
import { formatAmount } from '../../model/usage/wording';

type Colors = ReturnType<typeof picocolors.createColors>;

/** How a report is laid out. */
export interface UsageLayout {
  /** Whether the applications are listed under their tenants. JSON and HTML always have them. */
  readonly applications?: boolean;
  readonly color?: boolean;
}

/** Reports for a terminal. */
export function usageAsText(reports: readonly UsageReport[], layout: UsageLayout): string {
  const colors = picocolors.createColors(layout.color ?? false);
  const block = (heading: string, lines: readonly string[]) =>
    lines.length > 0 ? [[colors.bold(heading), ...lines.map((line) => `  ${printable(line)}`)]] : [];
  const blocks = reports.flatMap((report) => {
    const { cluster, tenants } = report;
    const said = (key: 'problems' | 'notes') =>
      tenants.flatMap((each) => each[key].map((line) => `${each.namespace}: ${line}`));
    return [
      ...(cluster === undefined ? [] : [[colors.bold(colors.underline(`Cluster ${printable(cluster)}`))]]),
      ...(tenants.length > 0 ? [table(tenants, layout, colors)] : []),
      ...block('Does not fit', said('problems')),
      ...block('Notes', said('notes')),
      ...block('Not counted, in the rows marked +', unseenLines(report)),
    ];
  });
  return `${[...blocks, [colors.bold(usageVerdict(reports))]].map((lines) => lines.join('\n')).join('\n\n')}\n`;
}

function table(tenants: readonly TenantUsage[], { applications }: UsageLayout, colors: Colors): string[] {
  const resources = resourcesOf(tenants);
  const row = (
    depth: number,
    name: string,
    isComplete: boolean,
    of: TenantUsage | ItemUsage,
    quotas: readonly QuotaUse[],
  ) => [
    `${'  '.repeat(depth)}${name}${isComplete ? '' : ' +'}`,
    ...resources.map((resource) =>
      cell(
        resource,
        of,
        quotas.find((each) => each.resource === resource),
      ),
    ),
  ];
  const rows = [
    ['Tenant', ...resources.map(headingOf)],
    ...tenants.flatMap((tenant) => [
      row(depthOf(tenant), tenant.name, tenant.isComplete, tenant, tenant.quotas),
      ...(applications ? tenant.items : []).map((item) =>
        row(depthOf(tenant) + 1, `${item.kind} ${item.name}`, item.unseen.length === 0, item, []),
      ),
    ]),
  ].map((cells) => cells.map(printable));
  const widths = rows[0].map((_, column) => rows.reduce((most, cells) => Math.max(most, cells[column].length), 0));
  return rows.map((cells, index) => {
    const padded = cells.map((text, column) => (column === cells.length - 1 ? text : text.padEnd(widths[column])));
    const line = padded.map((text) => (/ !\s*$/.test(text) ? colors.red(text) : text)).join('   ');
    return index === 0 ? colors.bold(line) : line;
  });
}

/** Such as `3 (max 13) of 32`. */
function cell(resource: string, { use, maximum }: TenantUsage | ItemUsage, quota?: QuotaUse): string {
  const [least, most] = [use[resource] ?? 0, maximum[resource] ?? 0];
  if (most === 0 && !quota) return '-';
  return [
    formatAmount(resource, least),
    most > least ? ` (max ${formatAmount(resource, most)})` : '',
    quota ? ` of ${formatAmount(resource, quota.limit)}` : '',
    quota?.verdict === 'over' || quota?.verdict === 'tight' ? ' !' : '',
  ].join('');
}

import { depthOf, headingOf, resourcesOf, unseenLines, usageVerdict } from './columns';
import { counted } from '../../core/wording';
import { QuotaUse } from '../../model/usage/pools';
import { ItemUsage, TenantUsage, UsageReport } from '../../model/usage/report';
import { formatAmount } from '../../model/usage/wording';
import { htmlPage, text } from '../html-page';

const DEEPEST_INDENT = 6;

const STYLE = `
:root { color-scheme: light; font: 15px/1.45 system-ui, sans-serif; color: #1f2328; background: #fff; }
body { max-width: 1400px; margin: 0 auto; padding: 0 16px 48px; overflow-wrap: anywhere; }
header { display: flex; flex-wrap: wrap; gap: 0 16px; align-items: center; }
h1 { font-size: 1.5rem; }
#verdict { padding: 4px 14px; border-radius: 12px; font-weight: 600; color: #116329; background: #dafbe1; }
#verdict.unknown { color: #7d4e00; background: #fff1b8; }
#verdict.over { color: #a40e26; background: #ffe2e0; }
.legend, .aside, th { color: #59636e; font-size: 13px; }
.legend svg { display: inline-block; width: 14px; margin: 0 4px 0 12px; }
.tenant { margin-top: 10px; padding: 8px 14px 10px; border: 1px solid #d1d9e0; border-radius: 6px; }
.tenant h3 { display: inline; margin: 0 8px 0 0; font-size: 1rem; }
${Array.from({ length: DEEPEST_INDENT }, (_, index) => `.depth${index + 1} { margin-left: ${2 * (index + 1)}%; }`).join('\n')}
.gauges { display: grid; grid-template-columns: repeat(auto-fill, minmax(230px, 1fr)); gap: 6px 24px; margin-top: 4px; }
.gauge { display: flex; flex-direction: column; justify-content: space-between; }
.gauge p { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0 8px; margin: 0; font-size: 14px; }
.gauge.over b, .problem { color: #a40e26; }
svg { display: block; width: 100%; height: 10px; border-radius: 3px; background: #eff2f5; }
.used { fill: #0969da; } .reserved { fill: #8c959f; } .growth { fill: #b6dcff; } .limit { fill: #1f2328; }
.over .used { fill: #cf222e; } .tight .used { fill: #bf8700; }
.problem, .note { margin: 6px 0 0; font-size: 14px; }
summary { margin-top: 6px; cursor: pointer; }
.scroll { overflow-x: auto; }
table { border-collapse: collapse; font-size: 14px; }
th, td { padding: 2px 24px 2px 0; text-align: left; white-space: nowrap; border-bottom: 1px solid #eff2f5; }
`;

const LEGEND = [
  ['used', 'in use'],
  ['reserved', 'reserved by the quotas of child tenants'],
  ['growth', 'with all machines at their maximum'],
].map(
  ([part, meaning]) => `<svg aria-hidden="true"><rect class="${part}" width="100%" height="100%"/></svg>${meaning}`,
);

/** Reports as one page that needs no network and no script. */
export function usageAsHtml(reports: readonly UsageReport[]): string {
  const tenants = reports.flatMap((report) => report.tenants);
  const isUnknown = tenants.some(({ quotas }) => quotas.some(({ verdict }) => verdict === 'unknown'));
  const mood = tenants.some(({ problems }) => problems.length > 0) ? 'over' : isUnknown ? 'unknown' : 'fits';
  const body = `<p class="legend">A tenant's figures include the tenants below it. Each bar is a quota:${LEGEND.join('')}</p>
<main>
${reports.map(reportElement).join('\n')}
</main>`;
  return htmlPage({ title: 'Cozystack usage', verdict: usageVerdict(reports), mood, style: STYLE, body });
}

function reportElement(report: UsageReport): string {
  const unseen = unseenLines(report).map((line) => `<li>${text(line)}</li>`);
  return [
    report.cluster === undefined ? '' : `<h2>Cluster ${text(report.cluster)}</h2>`,
    ...report.tenants.map(tenantElement),
    unseen.length > 0 ? `<h3>Not counted</h3><ul>${unseen.join('')}</ul>` : '',
  ].join('\n');
}

function tenantElement(tenant: TenantUsage): string {
  const { name, namespace, sharesQuotaOf, isComplete, problems, notes, items } = tenant;
  const resources = resourcesOf([tenant]);
  const asides = [
    namespace,
    sharesQuotaOf && `shares the quota of ${sharesQuotaOf}`,
    !isComplete && 'some use is not counted',
  ];
  return [
    `<section class="tenant depth${Math.min(depthOf(tenant), DEEPEST_INDENT)}">`,
    `<h3>${text(name)}</h3><span class="aside">${text(asides.filter(Boolean).join(' · '))}</span>`,
    `<div class="gauges">${resources.map((resource) => gauge(resource, tenant)).join('')}</div>`,
    ...problems.map((line) => `<p class="problem">${text(line)}</p>`),
    ...notes.map((line) => `<p class="note">${text(line)}</p>`),
    items.length > 0 ? itemTable(items, resources, problems.length > 0) : '',
    '</section>',
  ].join('');
}

function figures(resource: string, { use, maximum }: TenantUsage | ItemUsage): [least: string, most: string] {
  const [least, most] = [use[resource] ?? 0, maximum[resource] ?? 0];
  return [
    formatAmount(resource, least),
    most > least ? ` <span class="aside">max ${formatAmount(resource, most)}</span>` : '',
  ];
}

function gauge(resource: string, tenant: TenantUsage): string {
  const quota = tenant.quotas.find((each) => each.resource === resource);
  const [least, most] = figures(resource, tenant);
  const amount = quota ? `${least} of ${formatAmount(resource, quota.limit)}` : least;
  return `<div class="gauge ${quota?.verdict ?? ''}"><p><span>${text(headingOf(resource))}</span> <b>${amount}</b>${most}</p>${quota ? bar(quota) : ''}</div>`;
}

/** The bar's width is the quota. Where that is exceeded, it is the use, and a mark shows where the quota ends. */
function bar({ resource, limit, used, reserved, maximum }: QuotaUse): string {
  const whole = Math.max(limit, used + reserved) || 1;
  const percent = (amount: number) => `${Number(((100 * amount) / whole).toFixed(2))}%`;
  const rect = (part: string, from: number, size: number) =>
    size > 0
      ? `<rect class="${part}" x="${percent(from)}" width="${percent(Math.min(size, whole - from))}" height="100%"/>`
      : '';
  const label = `${formatAmount(resource, used)} in use and ${formatAmount(resource, reserved)} reserved, of ${formatAmount(resource, limit)}`;
  return [
    `<svg role="img" aria-label="${label}">`,
    rect('used', 0, used),
    rect('reserved', used, reserved),
    rect('growth', used + reserved, maximum - used),
    whole > limit ? `<rect class="limit" x="${percent(limit)}" width="3" height="100%"/>` : '',
    '</svg>',
  ].join('');
}

function itemTable(items: readonly ItemUsage[], resources: readonly string[], isOpen: boolean): string {
  const head = resources.map((resource) => `<th>${text(headingOf(resource))}</th>`).join('');
  const rows = items.map((item) => {
    const cells = resources.map((resource) => `<td>${figures(resource, item).join('')}</td>`).join('');
    const aside = item.unseen.length > 0 ? ' <span class="aside">at least</span>' : '';
    return `<tr><td>${text(`${item.kind} ${item.name}`)}${aside}</td>${cells}</tr>`;
  });
  return `<details${isOpen ? ' open' : ''}><summary class="aside">${counted(items.length, 'item')}</summary><div class="scroll"><table><tr><th>Name</th>${head}</tr>${rows.join('')}</table></div></details>`;
}

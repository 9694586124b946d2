/** Turns usage reports into the public structs. */
import { clusterOf, sideOptions } from './arguments';
import { DiagnosticError } from '../../core/diagnostic';
import { compact } from '../../core/json';
import { tenantUsage, UsageReport } from '../../model/usage/report';
import { Subject } from '../../workflows/subject';
import { usageReports } from '../../workflows/usage';
import { YamlInputOptions } from '../options';
import { QuotaVerdict, TenantUsage } from '../usage-types';

/** The reports on a subject: one for each cluster. */
export function reportsOf(subject: Subject, options: YamlInputOptions): UsageReport[] {
  if (typeof subject !== 'string') return [{ tenants: tenantUsage(clusterOf(subject, options).cluster) }];
  return usageReports([subject], sideOptions(options), {
    onDiagnostics(errors) {
      if (errors.length > 0) throw new DiagnosticError(errors);
    },
  });
}

/** The tenants of one cluster. Applications that are alike share their amounts, so those are copied. */
export function publicTenants({ cluster, tenants }: UsageReport): TenantUsage[] {
  return tenants.map((tenant) =>
    compact({
      cluster,
      ...tenant,
      quotas: tenant.quotas.map((quota) => ({ ...quota, verdict: quota.verdict as QuotaVerdict })),
      problems: [...tenant.problems],
      notes: [...tenant.notes],
      items: tenant.items.map((item) => ({ ...structuredClone(item), unseen: [...item.unseen] })),
    }),
  );
}

import { IConstruct } from 'constructs';
import { YamlInputOptions } from './options';
import { lazy } from './private/lazy';
import { TenantUsage } from './usage-types';
import { DiagnosticError } from '../core/diagnostic';
import { didYouMean } from '../core/suggest';
import type { UsageReport } from '../model/usage/report';

/** What each tenant takes, against its quota: `cozy8s usage` as data. */
export class Usage {
  /**
   * Works out the use of a whole cluster. `subject` is an app, any construct in an app, or a path that
   * `cozy8s usage -f` accepts. Needs no cluster and no Helm. Throws if the checks find an error.
   */
  public static of(subject: IConstruct | string, options: YamlInputOptions = {}): Usage {
    return new Usage(lazy.usageData().reportsOf(subject, options));
  }

  /** The tenant tree. Each tenant comes before those below it. */
  public readonly tenants: TenantUsage[];

  /** Whether some tenant does not fit its quota, or has an application that cannot start under one. */
  public readonly hasProblems: boolean;

  private constructor(private readonly reports: readonly UsageReport[]) {
    this.tenants = reports.flatMap(lazy.usageData().publicTenants);
    this.hasProblems = this.tenants.some(({ problems }) => problems.length > 0);
  }

  /** The tenant that owns a namespace, such as `tenant-shop`. For a fleet, `cluster` says in which cluster. */
  public tenant(namespace: string, cluster?: string): TenantUsage {
    const found = this.tenants.filter(
      (each) => each.namespace === namespace && (cluster ?? each.cluster) === each.cluster,
    );
    if (found.length === 1) return found[0];
    const known = this.tenants.map((each) => each.namespace);
    throw new DiagnosticError({
      code: 'invalid-value',
      message: `${found.length === 0 ? 'no tenant has' : 'tenants of several clusters have'} the namespace ${namespace}`,
      next: known.includes(namespace) ? 'Name a cluster that has this tenant.' : didYouMean(namespace, known),
    });
  }

  /** The tenant tree as a table, with the applications of each tenant. */
  public toText(): string {
    return lazy.usageFormats().formatUsage(this.reports, 'text', { applications: true });
  }

  /** The report as `cozy8s usage --format json` prints it. */
  public toJson(): string {
    return lazy.usageFormats().formatUsage(this.reports, 'json');
  }

  /** The report as CSV, with a row for each resource of each tenant and application. */
  public toCsv(): string {
    return lazy.usageFormats().formatUsage(this.reports, 'csv', { applications: true });
  }

  /** The report as one HTML page with a bar for each quota. */
  public toHtml(): string {
    return lazy.usageFormats().formatUsage(this.reports, 'html');
  }
}

import { TenantUsage } from '../../src/model/usage/report';
import { cozy8s, inputFile } from '../support/cli';
import { application, tenant } from '../support/objects';

export const [Mi, Gi] = [2 ** 20, 2 ** 30];

/** The tenant `acme`, in whose namespace applications are by default. */
export const acme = (resourceQuotas: object, spec: object = {}) => tenant('acme', { resourceQuotas, ...spec });

/** Three volumes of 100Gi, and 1.5 CPUs. */
export const orders = (namespace?: string) =>
  application('Postgres', 'orders', { replicas: 3, size: '100Gi' }, namespace);

/** What `usage` prints. It must succeed. */
export async function usageText(objects: object[], ...flags: string[]): Promise<string> {
  const { exitCode, stdout, stderr } = await cozy8s('usage', '-f', inputFile(...objects), ...flags);
  if (exitCode !== 0) throw new Error(`exit ${exitCode}: ${stderr}`);
  return stdout;
}

/** The tenants of `usage --format json`, by name. */
export async function usageOf(objects: object[], ...flags: string[]): Promise<Record<string, TenantUsage>> {
  const { clusters } = JSON.parse(await usageText(objects, '--format', 'json', ...flags));
  return Object.fromEntries(clusters[0].tenants.map((each: TenantUsage) => [each.name, each]));
}

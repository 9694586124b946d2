import { Application } from '../../applications';
import { ClusterChange, Hazard } from '../../hazard';
import { lineage } from '../../tenants';
import { ROOT_NAMESPACE } from '../../../catalog/conventions';

/** A bucket's class is named after the nearest tenant with SeaweedFS, so a nearer one changes it. Mirrors packages/apps/bucket/templates. */
export function nearerSeaweedFS(application: Application, { before, after }: ClusterChange): Hazard[] {
  const tenants = lineage(application.namespace);
  const nearest = tenants.find((each) => [before, after].some((side) => side.tenants.runs(each, 'seaweedfs')));
  // Tenants inherit the root's SeaweedFS even while it is off, so switching that one on changes no class.
  if (!nearest || nearest === ROOT_NAMESPACE || before.tenants.runs(nearest, 'seaweedfs') !== false) return [];
  const message = `${nearest} switches on a SeaweedFS of its own, so the chart asks for a bucket there. The bucket that exists stays in its class, and no data moves.`;
  return [{ kind: 'immutable', detail: ['seaweedfs'], message }];
}

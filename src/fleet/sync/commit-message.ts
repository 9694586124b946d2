import { groupBy } from '../../core/collections';
import { printable } from '../../core/diagnostic';
import { Review } from '../../review/types';
import { FLUX_FOLDER } from '../../model/stages';

const MOST_LINES = 500;

/** A commit's message. It names objects and never shows a value. */
export function commitMessage({ cluster, changes, risks, upgrade }: Review, changedFiles: readonly string[]): string {
  const ours = changes.filter((change) => change.writer === 'manifests');
  const counts = Array.from(
    groupBy(ours, (change) => change.action),
    ([action, each]) => `${each.length} ${action}`,
  );
  const lines = [
    ...ours.map(({ action, kind, namespace, name }) => `${action} ${kind} ${namespace ? `${namespace}/` : ''}${name}`),
    ...changedFiles
      .filter((file) => ours.length === 0 || file.startsWith(`${FLUX_FOLDER}/`))
      .map((file) => `updated ${file}`),
  ];
  const more = lines.length > MOST_LINES ? [`and ${lines.length - MOST_LINES} more`] : [];
  const paragraphs = [
    [`Sync ${cluster}${counts.length > 0 ? `: ${counts.join(', ')}` : ''}`],
    upgrade && upgrade.from !== upgrade.to ? [`Cozystack ${upgrade.from} to ${upgrade.to}`] : [],
    risks.map((risk) => `Accepted ${risk.id}`),
    [...lines.slice(0, MOST_LINES), ...more],
  ];
  return paragraphs
    .filter((paragraph) => paragraph.length > 0)
    .map((paragraph) => `${paragraph.map(printable).join('\n')}\n`)
    .join('\n');
}

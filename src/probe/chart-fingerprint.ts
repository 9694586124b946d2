import { createHash } from 'node:crypto';
import { ChartFinder } from './application-renderer';
import { ApplicationKind } from '../catalog/types';
import { sortedBy } from '../core/collections';
import { withoutIgnoredFiles } from '../render/assemble-artifact';
import { ChartFiles } from '../tools/chart-archive';

/** What has no bearing on the objects that a chart renders, apart from the pins in `images`, which every release renews. */
const NOT_LOGIC =
  /^(?:charts\/[^/]+\/)*(?:(?:docs|examples|hack|images|logos|patches|tests)\/|(?:[^/]+\.md|Makefile|LICENSE|\.helmignore)$)/;

/**
 * A digest of a kind's schema, of its chart with its libraries, and of the charts that it installs on the host.
 * A checkout and the package artifact that was built from it give the same one.
 * @param findNested the charts of nested releases, without those that are applications of their own
 */
export function fingerprintOf(kind: ApplicationKind, chart: ChartFiles, findNested: ChartFinder): string {
  const hash = createHash('sha256');
  const isProse = (key: string, value: unknown) => key === 'description' && typeof value === 'string';
  hash.update(JSON.stringify([kind.prefix, kind.schema], (key, value) => (isProse(key, value) ? undefined : value)));
  const seen = new Set<string>();
  const add = (files: ChartFiles) => {
    for (const [name, content] of sortedBy(withoutIgnoredFiles(files), ([each]) => each)) {
      if (NOT_LOGIC.test(name)) continue;
      // Git on Windows checks text out with CRLF.
      const text = content.toString('latin1').replaceAll('\r\n', '\n');
      hash.update(`\0${name}\0${text}`);
      for (const nested of name.includes('templates/') ? chartsOnHost(text) : []) {
        const found = seen.has(nested) ? undefined : findNested(nested);
        seen.add(nested);
        if (found) add(found);
      }
    }
  };
  add(chart);
  return hash.digest('hex');
}

function chartsOnHost(template: string): string[] {
  return template
    .split(/^---/m)
    .filter((document) => !document.includes('kubeConfig:'))
    .flatMap((document) => /kind: ExternalArtifact\s+name: ([\w-]+)/.exec(document)?.[1] ?? []);
}

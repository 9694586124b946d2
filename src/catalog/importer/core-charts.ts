import { createHash } from 'node:crypto';
import { Checkout } from './checkout';
import { readFolder } from '../../core/file-tree';
import { filesOf, keptChartOf } from '../kept-charts';
import { KeptChart } from '../types';

/** What decides a chart's output, beside the values and the data files that a catalog holds as facts. */
const LOGIC = /^(?:templates|charts|crds)\/|^values\.schema\.json$/;

/** What lies in a chart's folder for building and testing Cozystack. */
const BUILD_FILES = /^(?:images|tests|hack|examples?)\/|^Makefile$|^\./;

/** The platform or the installer chart of a checkout, with its fingerprint. Absent where it has no templates. */
export function readCoreChart(checkout: Checkout, folder: string): { chart?: KeptChart; digest: string } | undefined {
  if (!checkout.has(`${folder}/templates`)) return undefined;
  const files = [...readFolder(checkout.pathOf(folder), 'follow')];
  const templates = files.flatMap(([name, content]) => (name.startsWith('templates/') ? content.toString() : []));
  const isNeeded = (name: string) => {
    const part = BUILD_FILES.exec(name)?.[0];
    return part === undefined || (part !== '.' && templates.some((text) => text.includes(`"${part}`)));
  };
  const withoutBom = (content: Buffer) => (content.toString('utf8', 0, 3) === '\ufeff' ? content.subarray(3) : content);
  const kept = files.filter(([name]) => isNeeded(name)).map(([name, content]) => [name, withoutBom(content)] as const);
  const chart = keptChartOf(new Map(kept));
  return { chart: 'Chart.yaml' in chart ? chart : undefined, digest: fingerprintOf(chart) };
}

/** Equal to `find templates -type f | LC_ALL=C sort | xargs sha256sum | sha256sum`, where all logic is in `templates`. */
function fingerprintOf(chart: KeptChart): string {
  const sha256 = (content: string | Buffer) => createHash('sha256').update(content).digest('hex');
  const logic = [...filesOf(chart)].filter(([name]) => LOGIC.test(name));
  return sha256(logic.map(([name, content]) => `${sha256(content)}  ${name}\n`).join(''));
}

import { existsSync } from 'node:fs';
import * as path from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { loadCatalog } from '../../catalog/catalog-file';
import { isCheckout } from '../../catalog/importer/import-catalog';
import type { Language } from '../../codegen/imported-module';
import { writeOutputFolder } from '../../core/output-folder';
import { STDIN } from '../../core/text-file';
import { counted } from '../../core/wording';
import { isOciUrl } from '../../tools/chart-names';
import { Invocation } from '../io';
import { namedFolder } from '../render-options';
import { printDiagnostics } from '../report';

type ChartImporter = typeof import('../../render/components/import-chart');
type ArtifactImporter = typeof import('../../manifests/import-artifact');
type CatalogImporter = typeof import('../../manifests/import-source');

interface ImportFlags {
  readonly output?: string;
  readonly cozystack?: string;
  readonly releaseVersion?: string;
  readonly language?: Language;
  readonly repo?: string;
  readonly chartVersion?: string;
  readonly name?: string;
  readonly chart?: ReadonlyMap<string, string>;
  readonly effects: boolean;
}

const EXAMPLES = `
Examples:
  cozy8s import oci://ghcr.io/cozystack/cozystack/cozystack-packages:v1.6.2
  cozy8s import ../cozystack --release-version v1.7.0-rc.1
  cozy8s import ../acme-apps -o imports/acme --language python
  helm template ../acme-apps/platform | cozy8s import - -o imports/acme --chart Wiki=../acme-apps/wiki
  cozy8s import podinfo --repo https://charts.example.com --chart-version 6.9.0`;

/** `cozy8s import` */
export function importCommand(program: Command, invocation: Invocation): void {
  program
    .command('import')
    .description('write typed classes from a Cozystack release, from ApplicationDefinitions, or from a Helm chart')
    .argument(
      '<source>',
      "a checkout or a release's package artifact (oci://…); a folder or a file of definitions, or - for standard input; or a chart",
    )
    .option('-o, --output <dir>', 'the output folder; an earlier import in it is replaced (default: imports/<source>)')
    .option(
      '--cozystack <version>',
      'the release, or an imported catalog, that definitions are added to (default: v1.6.2)',
    )
    .option(
      '--release-version <version>',
      "the version of the imported Cozystack release, such as v1.7.0 (default: the artifact's tag, or that of the operator's image)",
      releaseName,
    )
    .addOption(
      new Option('--language <language>', 'the language of the classes (default: typescript)').choices([
        'typescript',
        'python',
      ]),
    )
    .option(
      '--chart <kind=dir>',
      "the folder of a kind's chart, if it is outside the source; can be repeated",
      namedFolder,
    )
    .option('--no-effects', 'do not run Helm to find what the values of each kind do')
    .option('--repo <url>', 'the Helm repository that has the chart')
    .option('--chart-version <version>', 'the version of the chart, or a range (default: the latest)')
    .option('--name <name>', "the name of the class generated for a chart (default: from the chart's name)")
    .addHelpText('after', EXAMPLES)
    .action(async (source: string, flags: ImportFlags, command: Command) => {
      const { cozystack, releaseVersion, language, repo, chartVersion: version, name, chart: charts, effects } = flags;
      if (source === STDIN && !flags.output) command.error('error: give -o <dir> with standard input');
      const isArtifact =
        repo === undefined &&
        isOciUrl(source) &&
        (await (require('../../manifests/import-artifact') as ArtifactImporter).isPackageArtifact(source));
      const output = flags.output ?? path.join('imports', name ?? (isArtifact ? 'cozystack' : folderNameOf(source)));
      if (releaseVersion !== undefined && !isArtifact && !isCheckout(source))
        command.error(`error: --release-version is for a Cozystack release, and ${source} is none`);
      if (repo !== undefined || (!isArtifact && isChart(source))) {
        if (cozystack !== undefined)
          command.error(`error: --cozystack is for definitions, and ${source} is a Helm chart`);
        if (charts) command.error(`error: --chart is for definitions, and ${source} is a Helm chart`);
        if (language === 'python')
          command.error(
            `error: the class of a Helm chart is for TypeScript only. In Python, give ${source} to a RenderedComponent`,
          );
        const { importChart } = require('../../render/components/import-chart') as ChartImporter;
        const files = importChart(source, { repo, version, name });
        writeOutputFolder(output, files);
        invocation.stderr.write(`Wrote ${[...files.keys()].join(', ')} to ${output}\n`);
        return;
      }
      if ((version ?? name) !== undefined)
        command.error('error: --chart-version and --name are for a Helm chart; one in a repository needs --repo <url>');
      const { importArtifact, importSource } = require('../../manifests/import-source') as CatalogImporter;
      const { files, kinds, warnings } = await (isArtifact ? importArtifact : importSource)(
        source,
        loadCatalog(cozystack),
        {
          releaseVersion,
          language,
          charts,
          effects,
          onProgress: (kind) => invocation.stderr.write(`Probed the chart of ${kind}\n`),
        },
      );
      writeOutputFolder(output, files);
      printDiagnostics(warnings, invocation.stderr);
      invocation.stderr.write(`Wrote a catalog and the classes of ${counted(kinds.length, 'kind')} to ${output}\n`);
    });
}

/** A version as Cozystack tags it, with a leading `v`. It becomes a Git tag where the platform comes from Git. */
function releaseName(text: string): string {
  if (!/^\w[\w.+-]{0,127}$/.test(text)) throw new InvalidArgumentError('Give a version such as v1.7.0 or v1.7.0-rc.1.');
  return /^\d+\.\d+\.\d+/.test(text) ? `v${text}` : text;
}

function isChart(source: string): boolean {
  return isOciUrl(source) || /\.(?:tgz|tar\.gz)$/.test(source) || existsSync(path.join(source, 'Chart.yaml'));
}

function folderNameOf(source: string): string {
  return path.basename(path.resolve(source)).replace(/\.(?:ya?ml|json|tgz|tar\.gz)$|[:@].*/, '');
}

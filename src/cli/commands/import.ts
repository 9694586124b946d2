import { Command } from 'commander';
import { loadCatalog } from '../../catalog/catalog-file';
import { writeOutputFolder } from '../../core/output-folder';
import { Invocation } from '../io';
import { counted, printDiagnostics } from '../report';

interface ImportFlags {
  readonly output: string;
  readonly cozystack?: string;
}

const EXAMPLES = `
Examples:
  cozy8s import ../cozystack -o imports/cozystack
  cozy8s import ../acme-apps -o imports/acme
  helm template ../acme-apps/platform | cozy8s import - -o imports/acme`;

/** `cozy8s import` */
export function importCommand(program: Command, invocation: Invocation): void {
  program
    .command('import')
    .description('write a catalog and typed classes from a Cozystack checkout or from ApplicationDefinitions')
    .argument('<source>', 'a checkout, a folder or a file of definitions, or - for standard input')
    .requiredOption('-o, --output <dir>', 'the folder to write; only files that an earlier run wrote are replaced')
    .option(
      '--cozystack <version>',
      'the release, or an imported catalog, that definitions are added to (default: v1.6.2)',
    )
    .addHelpText('after', EXAMPLES)
    .action((source: string, flags: ImportFlags) => {
      // eslint-disable-next-line @typescript-eslint/no-require-imports -- other commands are spared the importer
      const { importSource } =
        require('../../manifests/import-source') as typeof import('../../manifests/import-source');
      const { files, kinds, warnings } = importSource(source, loadCatalog(flags.cozystack));
      writeOutputFolder(flags.output, files);
      printDiagnostics(warnings, invocation.stderr);
      invocation.stderr.write(
        `Wrote a catalog and the classes of ${counted(kinds.length, 'kind')} to ${flags.output}\n`,
      );
    });
}

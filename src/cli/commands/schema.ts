import { Command } from 'commander';
import { DEFAULT_VERSION } from '../../catalog/built-in';
import { loadCatalog } from '../../catalog/catalog-file';
import { Invocation } from '../io';

/** `cozy8s schema` */
export function schemaCommand(program: Command, invocation: Invocation): void {
  program
    .command('schema')
    .description('print a JSON Schema of the YAML input and of fleet files, for completion in an editor')
    .option('--cozystack <version>', `the Cozystack release, or an imported catalog (default: ${DEFAULT_VERSION})`)
    .addHelpText('after', '\nExample:\n  cozy8s schema > cozy8s.schema.json')
    .action((flags: { cozystack?: string }) => {
      const { schemaFile } = require('../../workflows/schema-file') as typeof import('../../workflows/schema-file');
      invocation.stdout.write(schemaFile(loadCatalog(flags.cozystack)));
    });
}

import { Command } from 'commander';
import { loadCatalog } from '../../catalog/catalog-file';
import { Invocation } from '../io';

/** `cozy8s schema` */
export function schemaCommand(program: Command, invocation: Invocation): void {
  program
    .command('schema')
    .description('print a JSON Schema of the YAML input, for completion in an editor')
    .option('--cozystack <version>', 'the Cozystack release, or an imported catalog (default: v1.6.2)')
    .addHelpText('after', '\nExample:\n  cozy8s schema > cozy8s.schema.json')
    .action((flags: { cozystack?: string }) => {
      const { editorSchemaFile } = require('../../model/editor-schema') as typeof import('../../model/editor-schema');
      invocation.stdout.write(editorSchemaFile(loadCatalog(flags.cozystack)));
    });
}

import { Command } from 'commander';
import { DiagnosticError, hasErrors, printable } from '../../core/diagnostic';
import type * as Mirroring from '../../fleet/mirror/mirror-fleet';
import { onlyFleet, withFleetOption } from '../fleet-option';
import { withClusterOption } from '../input-options';
import { Invocation } from '../io';
import { printDiagnostics } from '../report';

interface MirrorFlags {
  readonly file: string[];
  readonly cluster?: string[];
  readonly dryRun?: boolean;
}

/** `cozy8s mirror` */
export function mirrorCommand(program: Command, { stdout, stderr }: Invocation): void {
  withClusterOption(withFleetOption(program.command('mirror')))
    .description("copy a fleet's locked charts and Cozystack's packages to its OCI registry")
    .option('--dry-run', 'pull and patch what the mirror lacks, but push and write nothing')
    .addHelpText('after', '\nExample:\n  cozy8s lock -f fleet.yaml && cozy8s mirror -f fleet.yaml')
    .action(async ({ file, cluster, dryRun = false }: MirrorFlags) => {
      const { mirrorFleet }: typeof Mirroring = require('../../fleet/mirror/mirror-fleet');
      const onDone = (artifact: string, wasThere: boolean) =>
        stdout.write(`${wasThere ? 'present' : dryRun ? 'missing' : 'copied '} ${printable(artifact)}\n`);
      const { diagnostics, written } = await mirrorFleet(onlyFleet(file), { clusters: cluster, dryRun, onDone });
      if (written) stderr.write(`Recorded the copies in ${written}\n`);
      if (hasErrors(diagnostics)) throw new DiagnosticError(diagnostics);
      printDiagnostics(diagnostics, stderr);
    });
}

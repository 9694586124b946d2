import { Command, Option } from 'commander';
import { printable } from '../../core/diagnostic';
import type { ListedComponent, ListedPackage, ListOptions } from '../../workflows/explore/list';
import { inputPaths, withInputOptions } from '../input-options';
import { Invocation } from '../io';
import { printExploreJson, printingListener, printLines } from '../report';

/** `cozy8s list` */
export function listCommand(program: Command, invocation: Invocation): void {
  withInputOptions(program.command('list'))
    .description('list the packages of the catalog, and of the input if there is one')
    .option('-i, --installed', 'only the packages that the input installs')
    .option('--components', "also list each package's components")
    .addOption(new Option('--format <format>', 'how the list is printed').choices(['text', 'json']).default('text'))
    .addHelpText('after', '\nExample:\n  cozy8s list --installed -f cluster/')
    .action((flags: ListOptions & { format: 'text' | 'json' }, command: Command) => {
      if (flags.installed) inputPaths(flags, command);
      const { listPackages } = require('../../workflows/explore/list') as typeof import('../../workflows/explore/list');
      const packages = listPackages(flags, printingListener(invocation));
      if (flags.format === 'json') return printExploreJson({ packages }, invocation.stdout);
      const rows = flags.installed ? installedRows(packages) : offeredRows(packages, flags.file !== undefined);
      printLines(alignColumns(rows), invocation.stdout);
    });
}

function offeredRows(packages: readonly ListedPackage[], hasInput: boolean): string[][] {
  const rows = packages.flatMap(({ name, variants, installed, components = [] }) => [
    [name, installed?.variant ?? '-', variants.join(',')],
    ...components.map((each) => [`  ${name}.${each.name}`, each.installed ? 'yes' : '-', each.variants.join(',')]),
  ]);
  return [['NAME', 'INSTALLED', 'VARIANTS'], ...rows].map((row) => (hasInput ? row : [row[0], row[2]]));
}

function installedRows(packages: readonly ListedPackage[]): string[][] {
  const rows = packages.flatMap(({ name, variants, installed, components = [] }) => {
    const { variant = '', from = [], missingDependencies: missing = [] } = installed ?? {};
    const unresolved = variants.length === 0 ? 'no PackageSource' : !variants.includes(variant) && 'no such variant';
    const status = unresolved || (missing.length > 0 ? `missing ${missing.join(', ')}` : 'ok');
    const statusOf = (each: ListedComponent) => (each.installed ? each.release : each.release && 'disabled');
    return [
      [name, variant, from.join(', '), status],
      ...components.map((each) => [`  ${name}.${each.name}`, '', '', statusOf(each) ?? 'no release']),
    ];
  });
  return [['NAME', 'VARIANT', 'FROM', 'STATUS'], ...rows];
}

function alignColumns(table: readonly string[][]): string[] {
  const rows = table.map((row) => row.map(printable));
  const widths = rows[0].map((_, column) => rows.reduce((most, row) => Math.max(most, row[column].length), 0));
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] + 2))
      .join('')
      .trimEnd(),
  );
}

import { Command, Option } from 'commander';
import { formatLocation } from '../../core/diagnostic';
import type { Explanation } from '../../workflows/explore/why';
import { InputFlags, withInputOptions } from '../input-options';
import { Invocation } from '../io';
import { printExploreJson, printingListener, printLines } from '../report';

/** `cozy8s why` */
export function whyCommand(program: Command, invocation: Invocation): void {
  withInputOptions(program.command('why'))
    .description('explain why a package is installed, and which packages depend on it')
    .argument('<package>', "the package's name; the prefix cozystack. may be left out")
    .addOption(new Option('--format <format>', 'how the answer is printed').choices(['text', 'json']).default('text'))
    .addHelpText('after', '\nExample:\n  cozy8s why cert-manager -f cluster/')
    .action((name: string, flags: InputFlags & { format: 'text' | 'json' }) => {
      const { explainPackage } = require('../../workflows/explore/why') as typeof import('../../workflows/explore/why');
      const { answer, version } = explainPackage(name, flags, printingListener(invocation));
      if (flags.format === 'json') printExploreJson(answer, invocation.stdout);
      else printLines(asLines(answer, version, flags.file !== undefined), invocation.stdout);
    });
}

function asLines(answer: Explanation, version: string, hasInput: boolean): string[] {
  const { name, installed, variant, reasons, needs, neededBy, applications } = answer;
  const only = (variants?: readonly string[]) => (variants ? ` (only as ${variants.join(', ')})` : '');
  const section = (title: string, lines: readonly string[]) =>
    lines.length > 0 ? ['', `${title}:`, ...lines.map((line) => `  ${line}`)] : [];
  const state = !hasInput
    ? `is a package of Cozystack ${version}`
    : installed
      ? `is installed${variant ? `, in the variant ${variant}` : ''}`
      : 'is not installed by this input';
  return [
    `${name} ${state}.`,
    ...reasons.map((reason) => `  ${reason.text}${reason.file ? ` (${formatLocation(reason)})` : ''}`),
    ...section(
      'Needs',
      needs.map((each) => `${each.name}${only(each.variants)}${each.missing ? ' (missing)' : ''}`),
    ),
    ...section(
      'Needed by',
      neededBy.map((each) => `${each.name}${each.through ? `, through ${each.through}` : ''}${only(each.variants)}`),
    ),
    ...section('Serves', applications),
    ...(neededBy.length === 0 ? ['', `No ${hasInput ? 'installed ' : ''}package needs it.`] : []),
  ];
}

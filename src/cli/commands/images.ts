import { Command, Option } from 'commander';
import { hasErrors, printable } from '../../core/diagnostic';
import { counted } from '../../core/wording';
import type { Artifact } from '../../render/charts';
import type { Inventory } from '../../render/images';
import { tagOfVersion } from '../../tools/chart-names';
import { HelmOptions, summaryOf } from '../../workflows/render/helm';
import { InputFlags, inputPaths, withInputOptions } from '../input-options';
import { Exit, Invocation } from '../io';
import { withRenderOptions } from '../render-options';
import { printDiagnostics, printingListener } from '../report';

interface Flags extends InputFlags, HelmOptions {
  readonly format: 'text' | 'json';
}

/** `cozy8s images` */
export function imagesCommand(program: Command, invocation: Invocation): void {
  withRenderOptions(withInputOptions(program.command('images')))
    .description('list the images and artifacts that the cluster pulls')
    .addOption(new Option('--format <format>', 'how the list is printed').choices(['text', 'json']).default('text'))
    .addHelpText('after', '\nExample:\n  cozy8s images -f cluster/ --source cozystack-packages=../cozystack/packages')
    .action(async (flags: Flags, command: Command) => {
      const paths = inputPaths(flags, command);
      const { findImages } = require('../../workflows/render/images') as typeof import('../../workflows/render/images');
      const { IMAGES_FORMAT_VERSION } = require('../../render/images') as typeof import('../../render/images');
      const { inventory, rendering, diagnostics } = await findImages(paths, flags, printingListener(invocation));
      const json = { formatVersion: IMAGES_FORMAT_VERSION, helmVersion: rendering.helmVersion, ...inventory };
      invocation.stdout.write(flags.format === 'json' ? `${JSON.stringify(json, undefined, 2)}\n` : asText(inventory));
      printDiagnostics(diagnostics, invocation.stderr);
      invocation.stderr.write(`${summaryOf(rendering)}\n${inventorySummary(inventory)}`);
      if (hasErrors(diagnostics)) invocation.exitCode = Exit.wrongInput;
    });
}

/** One to a line, for scripts. An artifact is told from an image by its scheme. */
function asText({ images, artifacts }: Inventory): string {
  const artifactLine = ({ type, url, version, pinned, resolved }: Artifact) => {
    const exact = pinned ?? resolved;
    const isTag = type !== 'git' && url.startsWith('oci://') && /^\w[\w.+-]*$/.test(version ?? 'none');
    if (isTag) return `${url}${version ? `:${tagOfVersion(version)}` : ''}${exact ? `@${exact}` : ''}`;
    return [url, version, exact].filter(Boolean).join(' ');
  };
  return [...images.map(({ image }) => image), ...artifacts.map(artifactLine)]
    .map((line) => `${printable(line)}\n`)
    .join('');
}

function inventorySummary({ images, artifacts, unseen }: Inventory): string {
  const pinned = images.filter(({ digest }) => digest).length;
  const kinds = unseen.customKinds.map(({ kind }) => kind).join(', ');
  const lines = [
    `Found ${counted(images.length, 'image')}, ${pinned} pinned by digest, and ${counted(artifacts.length, 'artifact')}`,
    `Not seen: the workloads that operators create at run time${kinds && `, such as for ${kinds}`}`,
    ...(unseen.releases.length > 0
      ? [`Not seen: ${unseen.releases.map(({ release, status }) => `${release} (${status})`).join(', ')}`]
      : []),
  ];
  return lines.map((line) => `${printable(line)}\n`).join('');
}

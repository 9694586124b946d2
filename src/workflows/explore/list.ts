import { exploredSelection, printJson } from './open-input';
import { groupBy, unique } from '../../core/collections';
import { printable } from '../../core/diagnostic';
import { reasonsFor, Selection } from '../../manifests/selection/selection';
import { hasPackage, sourceOf } from '../../cozystack/cluster';
import { activeComponents, chosenVariant, Installation, releaseOf, Variant } from '../../cozystack/packages';
import { installedNames, knownNames, packageGraph } from '../../review/graph/package-graph';
import { InputFlags } from '../input';
import { Invocation } from '../../cli/io';
import { printLines } from '../../cli/report';

/** The flags of `list`. */
export interface ListFlags extends InputFlags {
  readonly installed?: boolean;
  readonly components?: boolean;
  readonly format: 'text' | 'json';
}

interface ListedPackage {
  readonly name: string;
  readonly variants: readonly string[];
  readonly installed?: {
    readonly variant: string;
    readonly from: readonly string[];
    readonly missingDependencies: readonly string[];
  };
  readonly components?: readonly ListedComponent[];
}

interface ListedComponent {
  readonly name: string;
  readonly variants: readonly string[];
  /** `namespace/name`. A chart that only applications use has none. */
  readonly release?: string;
  /** Whether the release is installed. */
  readonly installed: boolean;
}

/** Prints the packages that are on offer, or those that are installed. */
export function listPackages(flags: ListFlags, invocation: Invocation): void {
  const packages = listedPackages(exploredSelection(flags, invocation), flags);
  if (flags.format === 'json') return printJson({ packages }, invocation.stdout);
  const rows = flags.installed ? installedRows(packages) : offeredRows(packages, flags.file !== undefined);
  printLines(aligned(rows), invocation.stdout);
}

function listedPackages(selection: Selection, flags: ListFlags): ListedPackage[] {
  const { cluster } = selection;
  const graph = packageGraph(cluster);
  const missing = new Set(graph.nodes.filter((node) => node.state === 'missing').map((node) => node.id));
  const broken = groupBy(
    graph.edges.filter((edge) => missing.has(edge.to)),
    (edge) => edge.from,
  );
  return (flags.installed ? installedNames(cluster) : knownNames(cluster)).map((name) => {
    const variants = sourceOf(name, cluster)?.spec?.variants ?? [];
    const object = cluster.packages.get(name);
    const installation = cluster.installations.get(name);
    const shown = flags.installed ? variants.filter((each) => each.name === installation?.variant.name) : variants;
    return {
      name,
      variants: variants.map((variant) => variant.name),
      installed:
        object && hasPackage(cluster, name)
          ? {
              variant: chosenVariant(object),
              from: reasonsFor(name, selection).map((reason) => reason.label),
              missingDependencies: (broken.get(name) ?? []).map((edge) => edge.to),
            }
          : undefined,
      components: flags.components ? listedComponents(shown, installation) : undefined,
    };
  });
}

function listedComponents(variants: readonly Variant[], installation?: Installation): ListedComponent[] {
  const active = new Set(installation ? activeComponents(installation).map((each) => each.name) : []);
  const uses = variants.flatMap((variant) => (variant.components ?? []).map((component) => ({ variant, component })));
  return Array.from(
    groupBy(uses, ({ component }) => component.name),
    ([name, group]) => {
      const { component } = group.find(({ variant }) => variant.name === installation?.variant.name) ?? group[0];
      const release = releaseOf(component);
      return {
        name,
        variants: unique(group.map(({ variant }) => variant.name)),
        release: component.install && `${release.namespace}/${release.name}`,
        installed: active.has(name),
      };
    },
  );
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

function aligned(table: readonly string[][]): string[] {
  const rows = table.map((row) => row.map(printable));
  const widths = rows[0].map((_, column) => rows.reduce((most, row) => Math.max(most, row[column].length), 0));
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] + 2))
      .join('')
      .trimEnd(),
  );
}

import { exploredSelection, printJson } from './open-input';
import { formatLocation } from '../../core/diagnostic';
import { reachable } from '../../core/graph';
import { reasonsFor, resolveNames, Selection } from '../../manifests/selection/selection';
import { describeApplication } from '../../cozystack/applications';
import { hasPackage } from '../../cozystack/cluster';
import { catalogGraph, neighbours, packageGraph } from '../../review/graph/package-graph';
import { InputFlags } from '../input';
import { Invocation } from '../../cli/io';
import { printLines } from '../../cli/report';

/** The flags of `why`. */
export interface WhyFlags extends InputFlags {
  readonly format: 'text' | 'json';
}

/** Prints what brings a package in, what it needs, and what needs it. */
export function explainPackage(typed: string, flags: WhyFlags, invocation: Invocation): void {
  const selection = exploredSelection(flags, invocation);
  const [name] = resolveNames([typed], selection.cluster);
  const answer = explanation(name, selection, flags.file !== undefined);
  if (flags.format === 'json') return printJson(answer, invocation.stdout);

  const { installed, variant, reasons, needs, neededBy, applications } = answer;
  const only = (variants?: readonly string[]) => (variants ? ` (only as ${variants.join(', ')})` : '');
  const section = (title: string, lines: readonly string[]) =>
    lines.length > 0 ? ['', `${title}:`, ...lines.map((line) => `  ${line}`)] : [];
  const state = !flags.file
    ? `is a package of Cozystack ${selection.cluster.catalog.version}`
    : installed
      ? `is installed${variant ? `, in the variant ${variant}` : ''}`
      : 'is not installed by this input';
  const lines = [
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
    ...(neededBy.length === 0 ? ['', `No ${flags.file ? 'installed ' : ''}package needs it.`] : []),
  ];
  printLines(lines, invocation.stdout);
}

function explanation(name: string, selection: Selection, hasInput: boolean) {
  const { cluster } = selection;
  const installed = hasPackage(cluster, name);
  const graph = hasInput ? packageGraph(cluster) : catalogGraph(cluster);
  const forNeeds = installed || !hasInput ? graph : catalogGraph(cluster);
  const missing = new Set(forNeeds.nodes.filter((node) => node.state === 'missing').map((node) => node.id));
  const variantsOf = new Map(graph.edges.map((edge) => [`${edge.from}\0${edge.to}`, edge.variants]));
  const [, ...dependents] = reachable([name], neighbours(graph, 'dependents'));
  return {
    name,
    installed,
    variant: graph.nodes.find((node) => node.id === name)?.variant,
    reasons: reasonsFor(name, selection).map(({ kind, text, locate }) => ({ kind, text, ...locate?.() })),
    needs: forNeeds.edges
      .filter((edge) => edge.from === name)
      .map(({ to, variants }) => ({ name: to, variants, missing: missing.has(to) })),
    neededBy: dependents.map(([dependent, through]) => ({
      name: dependent,
      through: through === name ? undefined : through,
      variants: variantsOf.get(`${dependent}\0${through}`),
    })),
    applications: cluster.applications
      .filter((application) => cluster.kinds.get(application.kind)?.package === name)
      .map(describeApplication),
  };
}

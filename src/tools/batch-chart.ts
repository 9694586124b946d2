import * as path from 'node:path';
import { compareText } from '../core/collections';
import { JsonMap, listAt, mapAt, valueAt } from '../core/json';
import { coalesce, overlay } from '../core/merge';
import { toYaml } from '../core/yaml-writer';
import { withFunctionReplaced } from './replace-function';
import { CHART_FILE, ChartFiles, chartMetadata, subchartsOf, yamlFileOf } from './chart-archive';

/**
 * Starting Helm costs far more than running a chart's templates. A batch chart is a copy of a chart that runs them once
 * for each of many releases, and prints their texts without reading them as YAML.
 */
export interface BatchChart {
  readonly files: ChartFiles;
  /** The chart's `values.yaml`. */
  readonly defaults: JsonMap;
  /** One item of the batch chart's value `releases`. The values must hold the chart's own defaults already. */
  describeRelease(name: string, namespace: string, values: JsonMap): string;
}

/** What a batch chart prints: the texts by their digests, and the digests of each release's templates. */
export interface BatchOutput {
  readonly texts: Record<string, string>;
  readonly releases: string[][];
}

/** The most releases in one run of Helm. */
export const BATCH_SIZE = 64;

/** The one template of a batch chart that is ours. */
export const DRIVER_FILE = 'templates/batch.driver.yaml';

/** Stands in the text wherever the chart called `fail`. */
export const REFUSAL_MARK = '\ue000';

const CERTIFICATE = 'dict "Cert" "certificate" "Key" "key"';

/**
 * A chart's guards must not end the run, because one refused release would take the others with it. What a chart
 * generates must be the same each time, or it would look like an effect.
 */
const STAND_INS: Readonly<Record<string, string>> = {
  fail: 'printf "\\ue000%.0s"',
  required: 'default',
  now: '(toDate "2006-01-02" "2026-01-01")',
  ...standIn('randAlphaNum randAlpha randNumeric randAscii randBytes', 'printf "generated%v"'),
  ...standIn('uuidv4 htpasswd bcrypt genPrivateKey', 'print "generated"'),
  ...standIn('genCA genSelfSignedCert genSignedCert', CERTIFICATE),
};

/** The instance types, preferences and disks that a chart looks up all exist, apart from a disk that it creates itself. */
const MACHINE_LOOKUP = /\blookup "[^"]+" "(?:VirtualMachineCluster\w+|DataVolume)"(?! \S+ \$?\.Release\.Name\b)/g;
// The namespace and the name that follow become one more entry of this map.
const MACHINE_OBJECT =
  'dict "metadata" (dict "annotations" dict) "spec" (dict "cpu" (dict "guest" 4) "memory" (dict "guest" "16Gi"))';

const NOT_NEEDED = /^(?:charts|crds|tests|templates\/tests)\/|^values\.(?:yaml|schema\.json)$|NOTES\.txt$/;
const OUTPUT_PREFIX = '# batch ';

/** A chart or one of its subcharts. */
interface Part {
  /** The names that lead to it, and so to its values. */
  readonly keys: readonly string[];
  readonly files: ChartFiles;
  readonly defaults: JsonMap;
  /** The values that switch it on, as `Chart.yaml` lists them. */
  readonly conditions: readonly string[];
  readonly subcharts: readonly Part[];
}

/** Turns a chart into a batch chart. Throws where it uses a feature of Helm that the copy would not reproduce. */
export function batchChartOf(chart: ChartFiles): BatchChart {
  const root = partOf(chart, [], []);
  const rootName = chartMetadata(chart).name;
  const files = new Map<string, Buffer>();
  const templates = new Map<Part, string[]>();
  for (const part of allParts(root)) {
    const folder = part.keys.map((key) => `charts/${key}/`).join('');
    const { dependencies: _, ...metadata } = chartMetadata(part.files);
    const own: string[] = [];
    for (const [name, content] of withStandIns(part.files)) {
      const isRendered = name.startsWith('templates/') && !path.posix.basename(name).startsWith('_');
      if (!isRendered) files.set(folder + name, content);
      if (!isRendered || metadata.type === 'library') continue;
      // Helm runs no template whose name begins with `_`. The old name stays for templates that include it by path.
      const hidden = folder + name.replace(/[^/]+$/, '_batch.$&');
      files.set(hidden, content);
      files.set(folder + name, Buffer.from(`{{ if .IsBatch }}{{ include "${rootName}/${hidden}" . }}{{ end }}`));
      own.push(`${rootName}/${folder}${name}`);
    }
    files.set(folder + CHART_FILE, Buffer.from(toYaml({ ...metadata, name: part.keys.at(-1) ?? rootName })));
    templates.set(part, own.sort(compareText).reverse());
  }
  files.set(DRIVER_FILE, Buffer.from(DRIVER));
  return {
    files,
    defaults: root.defaults,
    describeRelease(Name, Namespace, given) {
      const values = withSubchartValues(root, given);
      const release = { Name, Namespace, Service: 'Helm', IsInstall: true, IsUpgrade: false, Revision: 1 };
      const parts = activeParts(root, values).map((part) => ({
        keys: part.keys,
        basePath: [rootName, ...part.keys].join('/charts/') + '/templates',
        templates: templates.get(part),
      }));
      return JSON.stringify({ release, values, parts });
    },
  };
}

/** Reads what a batch chart printed. */
export function readBatchOutput(stdout: string): BatchOutput {
  const start = stdout.indexOf(OUTPUT_PREFIX) + OUTPUT_PREFIX.length;
  return JSON.parse(stdout.slice(start, stdout.indexOf('\n', start)));
}

/** The position of the release at which a batch ended, where Helm's error tells. */
export function failedRelease(stderr: string): number | undefined {
  const position = /batch\.release\.(\d+)/.exec(stderr)?.[1];
  return position === undefined ? undefined : Number(position);
}

// Each position has a template of its own, because Helm's errors name templates and nothing else.
const DRIVER = `
{{- define "batch.render" }}
{{- $input := fromJson .input }}
{{- $digests := list }}
{{- range $part := $input.parts }}
{{- $chart := $.root }}
{{- $values := $input.values }}
{{- range $part.keys }}{{ $chart = index $chart.Subcharts . }}{{ $values = index $values . }}{{ end }}
{{- $context := dict "IsBatch" true "Values" $values "Release" $input.release "Capabilities" $.root.Capabilities "Chart" $chart.Chart "Files" $chart.Files "Subcharts" $chart.Subcharts }}
{{- range $part.templates }}
{{- $_ := set $context "Template" (dict "Name" . "BasePath" $part.basePath) }}
{{- $text := include . $context }}
{{- $digest := sha1sum $text }}
{{- $_ := set $.output.texts $digest $text }}
{{- $digests = append $digests $digest }}
{{- end }}
{{- end }}
{{- $_ := set .output "releases" (append .output.releases $digests) }}
{{- end }}
${Array.from({ length: BATCH_SIZE }, (_, index) => `{{- define "batch.release.${index}" }}{{ include "batch.render" . }}{{ end }}`).join('\n')}
{{- $output := dict "texts" dict "releases" list }}
{{- range $index, $input := .Values.releases }}
{{- include (printf "batch.release.%d" $index) (dict "root" $ "input" $input "output" $output) }}
{{- end }}
apiVersion: v1
${OUTPUT_PREFIX}{{ toJson $output }}
kind: ConfigMap
metadata: { name: batch }
`;

function standIn(names: string, replacement: string): Record<string, string> {
  return Object.fromEntries(names.split(' ').map((name) => [name, replacement]));
}

function withStandIns(chart: ChartFiles): ChartFiles {
  const needed = [...chart].filter(([name]) => !NOT_NEEDED.test(name));
  const answered = needed.map(([name, content]): [string, Buffer] => [
    name,
    name.startsWith('templates/') ? Buffer.from(content.toString().replace(MACHINE_LOOKUP, MACHINE_OBJECT)) : content,
  ]);
  return Object.entries(STAND_INS).reduce<ChartFiles>(
    (files, [name, replacement]) => withFunctionReplaced(files, name, replacement) ?? files,
    new Map(answered),
  );
}

function partOf(files: ChartFiles, keys: readonly string[], conditions: readonly string[]): Part {
  const dependencies = listAt(chartMetadata(files), ['dependencies']).map((each) => mapAt(each, []));
  const unsupported = ['import-values', 'tags'].find((key) => dependencies.some((each) => each[key]));
  if (unsupported && yamlFileOf(files, 'values.yaml').tags !== undefined)
    throw new Error('it chooses subcharts by tags');
  if (unsupported === 'import-values') throw new Error('it imports values from a subchart');
  const subcharts = subchartsOf(files).flatMap((subchart) => {
    const { name } = chartMetadata(subchart);
    const uses = dependencies.filter((each) => each.name === name);
    return (uses.length > 0 ? uses : [{}]).map(({ alias = name, condition = '' }: JsonMap) => {
      const switches = String(condition).match(/[^,\s]+/g) ?? [];
      return partOf(subchart, [...keys, String(alias)], switches);
    });
  });
  return { keys, files, defaults: yamlFileOf(files, 'values.yaml'), conditions, subcharts };
}

function allParts(part: Part): Part[] {
  return [...part.subcharts.flatMap(allParts), part];
}

/** The first condition that names a switch decides. Mirrors `processDependencyConditions` of Helm. */
function activeParts(part: Part, values: JsonMap): Part[] {
  const isActive = ({ conditions }: Part) =>
    conditions.map((each) => valueAt(values, each.split('.'))).find((value) => typeof value === 'boolean') ?? true;
  const inner = part.subcharts
    .filter(isActive)
    .flatMap((each) => activeParts(each, mapAt(values, each.keys.slice(-1))));
  return [...inner, part];
}

function withSubchartValues(part: Part, values: JsonMap): JsonMap {
  const inner = part.subcharts.map((subchart) => {
    const key = subchart.keys[subchart.keys.length - 1];
    const given = overlay(mapAt(values, [key]), { global: mapAt(values, ['global']) });
    return [key, withSubchartValues(subchart, coalesce(subchart.defaults, given))];
  });
  return { ...values, ...Object.fromEntries(inner) };
}

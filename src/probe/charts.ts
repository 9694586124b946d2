import { existsSync, readdirSync } from 'node:fs';
import * as path from 'node:path';
import { ChartFinder } from './application-renderer';
import { artifactName } from '../catalog/conventions';
import { ApplicationKind, CatalogData } from '../catalog/types';
import { mapAt, sameJson } from '../core/json';
import { readYamlMap } from '../core/text-file';
import { mergeValuesFiles } from '../render/assemble-artifact';
import { CHART_FILE, ChartFiles, readChart } from '../tools/chart-archive';

/**
 * Finds the charts of PackageSources' components below a folder, by the names of their artifacts.
 * Each gets its libraries and its values files, as in the artifact that the operator has Flux build.
 * A kind that no component builds has the one chart whose `values.schema.json` has the same fields as the kind.
 */
export function chartsBelow(
  root: string,
  sources: CatalogData['sources'],
  kinds: readonly ApplicationKind[],
): ChartFinder {
  const components = new Map(
    Object.entries(sources).flatMap(([name, { spec }]) =>
      (spec.variants ?? []).flatMap((variant) =>
        (variant.components ?? []).map(
          (component) => [artifactName(name, variant.name, component.name), { variant, component }] as const,
        ),
      ),
    ),
  );
  const folders = chartFoldersBelow(root);
  const read = (inSource: string): ChartFiles | undefined => {
    const folder = folders.find((each) => each.endsWith(path.join(path.sep, inSource, '.')));
    return folder === undefined ? undefined : readChart(folder);
  };
  return (name) => {
    const { variant, component } = components.get(name) ?? {};
    const chart = component && read(component.path);
    if (!chart) {
      const kind = kinds.find(({ chartRef }) => chartRef.name === name);
      const fitting = kind ? folders.filter((folder) => hasFieldsOf(kind, folder)) : [];
      return fitting.length === 1 ? readChart(fitting[0]) : undefined;
    }
    const files = new Map(chart);
    for (const library of variant?.libraries ?? []) {
      const libraryName = library.name ?? path.basename(library.path);
      if (!component.libraries?.includes(libraryName)) continue;
      for (const [file, content] of read(library.path) ?? []) files.set(`charts/${libraryName}/${file}`, content);
    }
    const valuesFiles = (component.valuesFiles ?? []).map(
      (file) => [file, files.get(file) ?? Buffer.alloc(0)] as const,
    );
    return valuesFiles.length > 0 ? files.set('values.yaml', mergeValuesFiles(valuesFiles)) : files;
  };
}

function hasFieldsOf({ schema }: ApplicationKind, folder: string): boolean {
  const file = path.join(folder, 'values.schema.json');
  const fields = existsSync(file) ? Object.keys(mapAt(readYamlMap(file).value, ['properties'])) : [];
  return fields.length > 0 && sameJson(fields.sort(), Object.keys(schema.properties ?? {}).sort());
}

function chartFoldersBelow(folder: string): string[] {
  if (existsSync(path.join(folder, CHART_FILE))) return [path.resolve(folder)];
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && !entry.name.startsWith('.') && entry.name !== 'node_modules')
    .map(({ name }) => path.join(folder, name))
    .sort()
    .flatMap(chartFoldersBelow);
}

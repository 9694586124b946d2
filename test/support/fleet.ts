import * as path from 'node:path';
import { tempFolder } from './files';
import { toYaml } from '../../src/core/yaml-writer';

/** The first lines of a fleet file. */
export const FLEET_HEADER = 'apiVersion: cozy8s/v1\nkind: Fleet\n';

/** The text of a fleet file with these settings. */
export function fleetText(settings: object): string {
  return FLEET_HEADER + toYaml(settings);
}

/** A new `fleet.yaml`, with other files beside it. An object stands for its YAML. */
export function fleetFile(settings: object | string, files: Record<string, object | string> = {}): string {
  const texts = Object.entries(files).map(([name, each]) => [name, typeof each === 'string' ? each : toYaml(each)]);
  const text = typeof settings === 'string' ? FLEET_HEADER + settings : fleetText(settings);
  return path.join(tempFolder({ 'fleet.yaml': text, ...Object.fromEntries(texts) }), 'fleet.yaml');
}

/** A Secret. */
export function secret(name: string, stringData: object, namespace = 'cozy-system') {
  return { apiVersion: 'v1', kind: 'Secret', metadata: { name, namespace }, stringData };
}

/** A ConfigMap. */
export function configMap(name: string, data: object = {}, namespace = 'default') {
  return { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name, namespace }, data };
}

import { CatalogData } from '../catalog/types';
import { FLEET_TYPE } from '../fleet/fleet-file';
import { FLEET_SCHEMA } from '../fleet/schema';
import { editorSchemaFile } from '../model/editor-schema';

/** The JSON Schema of everything that `-f` takes as YAML. */
export function schemaFile(catalog: CatalogData): string {
  return editorSchemaFile(catalog, { type: FLEET_TYPE, schema: FLEET_SCHEMA });
}

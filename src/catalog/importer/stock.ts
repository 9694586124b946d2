import { Checkout } from './checkout';
import { listAt, valueAt } from '../../core/json';
import { Manifest } from '../../core/manifest';
import { parseYamlValues } from '../../core/yaml-reader';
import { instanceSizeOf } from '../instance-size';
import { StockFacts } from '../types';

const INSTANCE_TYPES = 'packages/system/kubevirt-instancetypes/templates';
const VM_IMAGES = 'packages/system/vm-default-images/values.yaml';
const BACKUP_CLASS = 'packages/system/backupstrategy-controller/templates/backupclass-default.yaml';

/** A comment of Helm's template language. */
export const TEMPLATE_COMMENT = /\{\{-?\s*\/\*[\s\S]*?\*\/\s*-?\}\}/g;

/** What a release ships for applications to name. The templates are plain YAML; where they are not, it is unknown. */
export function readStock(checkout: Checkout): StockFacts | undefined {
  if (!checkout.has(INSTANCE_TYPES) || !checkout.has(BACKUP_CLASS)) return undefined;
  const files = [...checkout.list(INSTANCE_TYPES).filter((file) => /\.ya?ml$/.test(file)), BACKUP_CLASS];
  const texts = files.map((file) => checkout.text(file).replace(TEMPLATE_COMMENT, ''));
  if (texts.some((text) => text.includes('{{'))) return undefined;
  const objects = texts.flatMap((text, index) => parseYamlValues(text, checkout.pathOf(files[index])) as Manifest[]);
  const ofKind = (kind: string) => objects.filter((object) => object.kind === kind);
  const names = (kind: string) =>
    ofKind(kind)
      .map(({ metadata }) => metadata.name)
      .sort();
  const kindsOf = ({ spec }: Manifest) =>
    listAt(spec, ['strategies']).map((strategy) => String(valueAt(strategy, ['application', 'kind'])));
  return {
    instanceTypes: names('VirtualMachineClusterInstancetype'),
    instanceSizes: Object.fromEntries(
      ofKind('VirtualMachineClusterInstancetype').map((each) => [each.metadata.name, instanceSizeOf(each)]),
    ),
    instanceProfiles: names('VirtualMachineClusterPreference'),
    ...(checkout.has(VM_IMAGES) && {
      vmImages: listAt(checkout.values(VM_IMAGES), ['images']).map((image) => String(valueAt(image, ['name']))),
    }),
    backupClasses: Object.fromEntries(ofKind('BackupClass').map((each) => [each.metadata.name, kindsOf(each)])),
  };
}

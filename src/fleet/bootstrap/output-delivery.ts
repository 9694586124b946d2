import * as path from 'node:path';
import { groupBy, unique } from '../../core/collections';
import { listAt, valueAt } from '../../core/json';
import { KUSTOMIZATION_NAMES } from '../../core/kustomize';
import { Manifest } from '../../core/manifest';
import { ownedFiles } from '../../core/output-folder';
import { readYamlMap } from '../../core/text-file';
import { Annotations } from '../../cozystack/annotations';
import { Delivery } from '../../model/stage-files';
import { FLUX_FOLDER, Stage, stageIn } from '../../model/stages';

/** What an output folder says beside its objects. */
export interface OutputDelivery {
  /** The stages in the order of the folder, which knows of dependencies between constructs that objects do not show. */
  readonly stages: Stage[];
  /** Absent where the folder was written without a repository. */
  readonly delivery?: Delivery;
}

/**
 * Reads how an output folder is delivered. Undefined where the folder is not one that `synth` wrote.
 * @param planned the stages as they follow from the folder's objects
 */
export function readOutputDelivery(folder: string, planned: readonly Stage[]): OutputDelivery | undefined {
  const owned = ownedFiles(folder);
  const index = KUSTOMIZATION_NAMES.find((name) => owned.includes(name));
  if (!index) return undefined;
  const read = (...parts: string[]) => readYamlMap(path.join(folder, ...parts)).value;
  const listed = (...parts: string[]) => listAt(read(...parts, index), ['resources']).map(String);
  const entries = listed();
  const stages = asInFolders(planned, unique(owned.map((file) => file.split('/', 1)[0])));
  if (!entries.includes(FLUX_FOLDER)) return { stages: inOrder(stages, entries) };

  const kustomizations = listed(FLUX_FOLDER).map((file) => read(FLUX_FOLDER, file) as Manifest);
  const stageOf = (object: Manifest) => String(object.metadata.annotations?.[Annotations.appliesStage]);
  const stageNames = new Map(kustomizations.map((each) => [each.metadata.name, stageOf(each)]));
  const predecessors = new Map(
    kustomizations.map((each) => [
      stageOf(each),
      listAt(each, ['spec', 'dependsOn']).flatMap((other) => stageNames.get(String(valueAt(other, ['name']))) ?? []),
    ]),
  );
  const ordered = inOrder(stages, [...stageNames.values()]).map((stage) => ({
    ...stage,
    after: unique([...stage.after, ...(predecessors.get(stage.name) ?? [])]),
  }));
  // A name that is too long ends in a hash, and no longer shows its prefix.
  const sample = kustomizations.find((each) => each.metadata.name.endsWith(stageOf(each))) ?? kustomizations[0];
  const setting = (object: Manifest, ...at: string[]) => valueAt(object, ['spec', ...at]) as string;
  const delivery = sample && {
    source: {
      kind: setting(sample, 'sourceRef', 'kind'),
      name: setting(sample, 'sourceRef', 'name'),
      namespace: sample.metadata.namespace,
    },
    path: path.posix.dirname(setting(sample, 'path')),
    namePrefix: sample.metadata.name.slice(0, -stageOf(sample).length),
    interval: setting(sample, 'interval'),
    retryInterval: setting(sample, 'retryInterval'),
    decryptionSecret: kustomizations.map((each) => setting(each, 'decryption', 'secretRef', 'name')).find(Boolean),
  };
  return { stages: ordered, delivery };
}

/** A folder that an earlier version wrote has one stage `extras` for what is now in several. */
function asInFolders(stages: readonly Stage[], folders: readonly string[]): Stage[] {
  const folderOf = ({ name, objects }: Stage) => (objects.length > 0 ? stageIn(objects[0], folders) : name);
  const renamed = new Map(stages.map((stage) => [stage.name, folderOf(stage)]));
  return Array.from(groupBy(stages, folderOf), ([name, parts]) => ({
    name,
    after: unique(parts.flatMap(({ after }) => after.map((each) => renamed.get(each) ?? each))),
    wait: parts.some(({ wait }) => wait),
    objects: parts.flatMap(({ objects }) => objects),
  }));
}

function inOrder(stages: readonly Stage[], names: readonly string[]): Stage[] {
  const ranks = new Map(names.map((name, index) => [name, index]));
  const rank = (stage: Stage) => ranks.get(stage.name) ?? names.length;
  return [...stages].sort((a, b) => rank(a) - rank(b));
}

import { error, fatal, warning } from './definition';

/** Faults of files, and of any object. */
export const INPUT_CODES = {
  'unreadable-file': fatal('A file is missing, cannot be opened, or is not UTF-8.'),
  'invalid-yaml': fatal('A document is not valid YAML, or has a duplicate key.'),
  'ambiguous-yaml': fatal(
    'A YAML key comes before a merge key (`<<`) that also sets it. kubectl and Flux would read different values.',
  ),
  'unsafe-number': fatal('A number cannot be represented exactly: an integer beyond 2^53, an infinity or NaN.'),
  'input-too-large': fatal('A file exceeds the limit on size, nesting or YAML alias expansion.'),
  'no-input': fatal('The input holds no object.'),
  'invalid-object': fatal(
    'A document is not a Kubernetes object, or a construct holds a value that is not JSON data, such as a `Date`.',
  ),
  'validation-failed': fatal('A validation that was added to a construct with `node.addValidation` failed.'),
  'missing-program': fatal('A command needs a program, such as helm or git, that cannot be started.'),
  'invalid-catalog': fatal('A catalog is unknown, damaged, or of a newer format.'),
  'invalid-waiver': fatal('A waiver has no reason, or names a code that is unknown or cannot be waived.'),
  'invalid-rule': fatal('A house rule lacks a required member or has an invalid code, or its file cannot be loaded.'),
  'rule-failed': fatal('A house rule threw an error, so its check is incomplete.'),
  'duplicate-object': fatal('The same object is declared twice.'),
  'namespace-conflict': fatal("An object's namespace differs from the one given with `--namespace`."),
  'invalid-name': error('Kubernetes, Helm or Cozystack would refuse a name.'),
  'invalid-label': error('Kubernetes would refuse a label or an annotation.'),
  'unknown-kind': error(
    "An object is in an API group of Kubernetes, Flux or one of Cozystack's packages, but the cluster does not serve its kind or API version.",
  ),
  'unknown-key': error(
    'A key is not in the schema, and is probably misspelt. The cluster would ignore it, or refuse the object.',
  ),
  'invalid-value': error('A value has the wrong type, or is not one of the allowed values.'),
  'missing-value': error('A required value is missing.'),
  'no-effect': warning('A setting is valid, but has no effect in this configuration.'),
  'misread-value': error(
    'A plain cdk8s `App` would leave a string such as `0o755` unquoted, and Kubernetes would read it as another type.',
  ),
  'reference-as-text': error(
    "A program put a reference, such as `db.passwordOf('app')`, into a string, which now holds `[object Object]`.",
  ),
  'merge-key': warning('A map has the key `<<`, which Kustomize drops even when it is quoted.'),
  'object-refused': error(
    'The API server, an admission webhook or an operator would refuse an object. See [object kinds](object-kinds.md).',
  ),
  'object-doubtful': warning(
    'An object is accepted, but probably does not do what you intend. See [object kinds](object-kinds.md).',
  ),
  'local-config': error(
    'An object has the annotation `config.kubernetes.io/local-config`. Kustomize drops it, so Flux would prune it.',
  ),
  'not-yours': error(
    "You declared an object or a label that a controller or a chart manages, such as a tenant's Namespace.",
  ),
  'removal-not-allowed': error(
    "The removal policy `destroy` is set on an object that one of Cozystack's charts owns, such as the root tenant or a tenant module.",
  ),
  'removal-destroys-much': warning(
    'A tenant or the platform Package has the removal policy `destroy`, so Flux may prune it with all that it holds.',
  ),
  'invalid-stage': fatal('A stage has an invalid name, or comes after a stage that does not exist.'),
  'stage-cycle': fatal('The dependencies between stages or constructs form a cycle.'),
  'stage-deadlock': error('An object needs a namespace that is created only by a later stage.'),
  'output-conflict': fatal(
    'A file in the output folder is in the way of the generated files, and this library did not write it.',
  ),
  'unlisted-manifests': warning(
    'The output folder holds manifests of your own. Flux ignores them, because the generated kustomization does not list them.',
  ),
  locked: fatal('Another run is writing the same output folder, lockfile or input file.'),
  'output-failed': fatal('The output folder could not be written. The previous output is still in place.'),
};

import { FLEET_TYPE } from './fleet-file';
import { Schema } from '../core/schema';

const text: Schema = { type: 'string' };
const word: Schema = { type: 'string', minLength: 1 };
const flag: Schema = { type: 'boolean' };
const freeForm: Schema = { type: 'object', entries: {} };
const oneOf = (...choices: string[]): Schema => ({ type: 'string', enum: choices });
const listOf = (items: Schema): Schema => ({ type: 'array', items });
const mapOf = (entries: Schema): Schema => ({ type: 'object', entries });
const object = (properties: Record<string, Schema>, required?: string[]): Schema => ({
  type: 'object',
  properties,
  required,
});
/** A path or a map. The reader tells them apart. */
const fileOrInline: Schema = {};

const REPOSITORY = object({
  helm: word,
  oci: word,
  git: word,
  ref: object({ branch: word, tag: word, semver: word, name: word, commit: word }),
  insecure: flag,
  secretName: word,
  interval: word,
});

const RELEASE = object({
  enabled: flag,
  namespace: word,
  createNamespace: flag,
  repository: word,
  chart: word,
  version: word,
  valuesFiles: listOf(word),
  values: freeForm,
  secretValuesFiles: listOf(word),
  dependsOn: listOf(word),
  removalPolicy: oneOf('retain', 'destroy'),
  waive: mapOf(text),
  spec: freeForm,
  patches: listOf(object({ file: word, regex: word, replace: text, append: word }, ['file'])),
  extraTemplates: listOf(word),
});

/** What can be said for one cluster, or for all. */
const SETTINGS = {
  cozystack: word,
  mode: oneOf('expanded', 'managed'),
  variant: word,
  applicationForm: oneOf('helm-release', 'api-object'),
  inputs: listOf(fileOrInline),
  overrides: listOf(fileOrInline),
  platformValues: freeForm,
  installerValues: fileOrInline,
  clusterCa: word,
  rules: listOf(word),
  waive: mapOf(text),
  git: object({ url: word, fluxUrl: word, branch: word, path: text, sourceName: word, secretName: word }),
  sops: object({ recipients: listOf(word), secretName: word }),
  mirror: object({ url: word, insecure: flag, secretName: word }),
  repositories: mapOf(REPOSITORY),
  releases: mapOf(RELEASE),
};

/** The shape of a fleet file. What is required is checked once the files are merged. */
export const FLEET_SCHEMA = object({
  apiVersion: oneOf(FLEET_TYPE.apiVersion),
  kind: oneOf(FLEET_TYPE.kind),
  imports: listOf(word),
  lockFile: word,
  ...SETTINGS,
  clusters: mapOf({ ...object(SETTINGS), nullable: true }),
});

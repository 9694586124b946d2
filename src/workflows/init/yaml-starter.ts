import {
  bringsInfrastructure,
  INFRASTRUCTURE_NOTES,
  OUTPUT_FOLDER,
  SOURCE_NAME,
  Starter,
  STARTER_TESTS,
  StarterOptions,
  SYNTH_FIRST,
} from './starter';
import { mapValues } from '../../core/json';
import { annotate } from '../../core/manifest';
import { quoteYaml, toYamlStream } from '../../core/yaml-writer';
import { Annotations } from '../../cozystack/annotations';
import { configurationName, localClass, replicatedClass } from '../../cozystack/platform/storage';
import { schemaFile } from '../schema-file';

const SCHEMA_FILE = 'cozy8s.schema.json';

/** The starter cluster as YAML input, by file. */
export function starterInput(options: StarterOptions): Record<string, string> {
  const { variant, host, apiServerEndpoint, gitUrl } = options;
  return {
    ...(bringsInfrastructure(options) && infrastructure(options)),
    'cluster/platform.yaml': `apiVersion: cozystack.io/v1alpha1
kind: Package
metadata:
  name: cozystack.cozystack-platform
spec:
  variant: ${quoteYaml(variant)}
  components:
    platform:
      values:
        publishing:
          host: ${quoteYaml(host)}
          apiServerEndpoint: ${quoteYaml(apiServerEndpoint)}
`,
    'cluster/repository.yaml': `# This repository, from which Flux applies ${OUTPUT_FOLDER}/. A private repository needs a secretRef.
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata:
  name: ${SOURCE_NAME}
  namespace: cozy-system
spec:
  url: ${quoteYaml(gitUrl)}
  interval: 1m
  ref:
    branch: main
`,
    'cluster/shop.yaml': `# An example of a tenant with a database. Renaming a running database creates a new, empty database.
apiVersion: apps.cozystack.io/v1alpha1
kind: Tenant
metadata:
  name: shop
  namespace: tenant-root
---
apiVersion: apps.cozystack.io/v1alpha1
kind: Postgres
metadata:
  name: orders
  namespace: tenant-shop
spec:
  replicas: 2
  size: 10Gi
`,
  };
}

function infrastructure({ disk, addresses }: StarterOptions): Record<string, string> {
  const classes = [localClass('local', 'data', true), replicatedClass('replicated', 'data', 3)];
  return {
    'cluster/addresses.yaml': `# ${INFRASTRUCTURE_NOTES.addresses}
apiVersion: metallb.io/v1beta1
kind: IPAddressPool
metadata:
  name: cozystack
  namespace: cozy-metallb
  annotations:
    ${Annotations.removalPolicy}: retain
spec:
  addresses:
    - ${quoteYaml(addresses)}
---
apiVersion: metallb.io/v1beta1
kind: L2Advertisement
metadata:
  name: cozystack
  namespace: cozy-metallb
  annotations:
    ${Annotations.removalPolicy}: retain
spec:
  ipAddressPools:
    - cozystack
`,
    'cluster/storage.yaml': `# A ZFS pool on each node, with two storage classes. The replicated class needs three nodes.
# ${INFRASTRUCTURE_NOTES.storage}
apiVersion: piraeus.io/v1
kind: LinstorSatelliteConfiguration
metadata:
  name: ${configurationName('data')}
  annotations:
    ${Annotations.removalPolicy}: retain
spec:
  storagePools:
    - name: data
      zfsPool: {}
      source:
        hostDevices:
          - ${quoteYaml(disk)}
${toYamlStream(classes.map((each) => annotate(each, { [Annotations.removalPolicy]: 'retain' })))}`,
  };
}

/** A project whose cluster is plain YAML. */
export function yamlStarter(options: StarterOptions): Starter {
  const input = `-f cluster --cozystack ${options.catalog.version} --mode ${options.mode}`;
  const testFile = 'test/cluster.test.js';
  const test = `const path = require("node:path");
const { assertInstalls, assertNoFindings, snapshot } = require("cdk8s-cozystack/testing");

// These tests read the output folder, since it depends on the flags of npm run synth too. npm test runs synth first.
const cluster = path.join(__dirname, "../${OUTPUT_FOLDER}");

${STARTER_TESTS}`;
  return {
    files: {
      ...mapValues(starterInput(options), (text) => `# yaml-language-server: $schema=../${SCHEMA_FILE}\n${text}`),
      // The comment above reaches only the first document of a file, and only the files that have it.
      '.vscode/settings.json': `{\n  "yaml.schemas": {\n    "./${SCHEMA_FILE}": ["/cluster/**/*.yaml", "/fleet.yaml"]\n  }\n}\n`,
      [SCHEMA_FILE]: schemaFile(options.catalog),
      [testFile]: test,
    },
    source: 'cluster/',
    settingsNote:
      'The release of Cozystack and the mode are flags of the scripts `synth` and `check` in `package.json`.\n' +
      'Give the same flags to any other command that reads `cluster/`, such as `npx cozy8s add`.',
    testFile,
    scripts: {
      synth: `cozy8s synth ${input} -o ${OUTPUT_FOLDER} --flux-source ${SOURCE_NAME} --flux-path ${OUTPUT_FOLDER}`,
      check: `cozy8s check ${input}`,
    },
    // Warnings about the platform's values cannot be seen in the output.
    beforeTests: ['npm run --silent check -- --strict', SYNTH_FIRST],
    devDependencies: ['jest'],
  };
}

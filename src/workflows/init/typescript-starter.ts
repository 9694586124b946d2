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

const MAIN = `import { createApp } from "./cluster";

const app = createApp();
app.synth();
console.error("Wrote the stages to", app.outdir);
`;

const TEST = `import { assertInstalls, assertNoFindings, snapshot } from "cdk8s-cozystack/testing";
import { createApp } from "../src/cluster";

const cluster = createApp();

${STARTER_TESTS}`;

const TSCONFIG = `{
  "compilerOptions": {
    "target": "es2022",
    "module": "node16",
    "strict": true,
    "isolatedModules": true,
    "skipLibCheck": true,
    "noEmit": true
  },
  "include": ["src", "test"]
}
`;

/** A project whose cluster is a cdk8s app. It must give the objects of `starterInput`, whose snapshot it starts with. */
export function typescriptStarter(options: StarterOptions): Starter {
  const { catalog, mode, variant, host, apiServerEndpoint, gitUrl } = options;
  const imported = ['apps', 'Catalog', 'GitRepository', 'Platform', 'PlatformMode', 'PlatformVariant', 'StagedApp'];
  const names = bringsInfrastructure(options) ? ['AddressPool', ...imported, 'StoragePool'] : imported;
  const app = `import { Chart } from "cdk8s";
import {
${[...names, 'Tenant'].map((name) => `  ${name},\n`).join('')}} from "cdk8s-cozystack";

export function createApp(): StagedApp {
  const app = new StagedApp({ outdir: "${OUTPUT_FOLDER}" });
  const chart = new Chart(app, "Cluster");

  // This repository, from which Flux applies ${OUTPUT_FOLDER}/. A private repository needs a secretRef.
  const repository = new GitRepository(chart, "Repository", {
    name: "${SOURCE_NAME}",
    url: ${JSON.stringify(gitUrl)},
    interval: "1m",
    ref: { branch: "main" },
  });
  app.deliverFrom({ source: repository, path: "${OUTPUT_FOLDER}" });

  const platform = new Platform(chart, "Cozystack", {
    catalog: Catalog.builtIn("${catalog.version}"),
    mode: PlatformMode.${mode.toUpperCase()},
    variant: PlatformVariant.${variant.toUpperCase().replaceAll('-', '_')},
    publishing: {
      host: ${JSON.stringify(host)},
      apiServerEndpoint: ${JSON.stringify(apiServerEndpoint)},
    },
  });
${bringsInfrastructure(options) ? infrastructure(options) : ''}
  // An example of a tenant with a database. Renaming a running database creates a new, empty database.
  const shop = new Tenant(platform.rootTenant, "Shop", { name: "shop" });
  new apps.Postgres(shop, "Orders", { name: "orders", replicas: 2, size: "10Gi" });

  return app;
}
`;
  const [source, testFile] = ['src/cluster.ts', 'test/cluster.test.ts'];
  return {
    files: { [source]: app, 'src/main.ts': MAIN, [testFile]: TEST, 'tsconfig.json': TSCONFIG },
    source,
    settingsNote: 'The release of Cozystack is the `catalog` of the `Platform`.',
    testFile,
    scripts: { synth: 'ts-node src/main.ts', check: `tsc && ${SYNTH_FIRST} && cozy8s check -f ${OUTPUT_FOLDER}` },
    beforeTests: [],
    devDependencies: ['@types/jest', '@types/node', 'jest', 'ts-jest', 'ts-node', 'typescript'],
    jest: { preset: 'ts-jest' },
  };
}

function infrastructure({ disk, addresses }: StarterOptions): string {
  return `
  // A ZFS pool on each node, with the storage classes local and replicated. The replicated class needs three nodes.
  // ${INFRASTRUCTURE_NOTES.storage}
  new StoragePool(chart, "Storage", { name: "data", devices: [${JSON.stringify(disk)}] });

  // ${INFRASTRUCTURE_NOTES.addresses}
  new AddressPool(chart, "Addresses", { name: "cozystack", addresses: [${JSON.stringify(addresses)}] });
`;
}

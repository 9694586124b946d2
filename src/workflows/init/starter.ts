import { CatalogData } from '../../catalog/types';
import { PlatformMode } from '../../constructs/platform-props';

/** What the user says about a new cluster. */
export interface StarterOptions {
  readonly catalog: CatalogData;
  readonly mode: PlatformMode;
  readonly variant: string;
  readonly host: string;
  readonly apiServerEndpoint: string;
  readonly gitUrl: string;
  /** The range or CIDR from which Services get their addresses. */
  readonly addresses: string;
  /** The disk of each node that holds the storage pool. */
  readonly disk: string;
}

/** Whether the variant installs LINSTOR and MetalLB. A hosted cluster gets storage and addresses from its provider. */
export function bringsInfrastructure({ variant }: StarterOptions): boolean {
  return variant !== 'isp-hosted';
}

/** The comments above a starter's storage and addresses. */
export const INFRASTRUCTURE_NOTES = {
  storage:
    'Before the first bootstrap, name a disk that is empty on every node. LINSTOR formats it, and it cannot change later.',
  addresses: "The addresses that Services get. Give a range of the nodes' own network that nothing else uses.",
};

/** The part of a new project that depends on its language. */
export interface Starter {
  readonly files: Readonly<Record<string, string>>;
  /** The file or folder in which the user describes the cluster. */
  readonly source: string;
  readonly testFile: string;
  /** Where the release and the mode are set, as a sentence. */
  readonly settingsNote: string;
  readonly scripts: { readonly synth: string; readonly check: string };
  /** What must run before jest. */
  readonly beforeTests: readonly string[];
  readonly devDependencies: readonly string[];
  readonly jest?: object;
}

/** The folder that is synthesized, committed, and applied by Flux. */
export const OUTPUT_FOLDER = 'manifests';

/** A script that reads the output begins with this. Stale output would show a destructive edit as no change. */
export const SYNTH_FIRST = 'npm run --silent synth';

/** The command that turns each line `Accept: ID` of a description into a flag of `diff`. */
export const ACCEPT_LINES = String.raw`sed -nE 's/^Accept: +([^[:space:]]+).*/--accept=\1/p'`;

/** The Flux source of the project's own repository. */
export const SOURCE_NAME = 'cluster';

/** The name of the snapshot test, which is also the key of its snapshot. */
export const SNAPSHOT_TEST = 'the manifests are as they were last reviewed';

/** The tests of a new project. `cluster` is an app or a path, and `snapshot` and the assertions are in scope. */
export const STARTER_TESTS = `// After an intended change, update the snapshot with: npm run test:update
test("${SNAPSHOT_TEST}", () => {
  expect(snapshot(cluster)).toMatchSnapshot();
});

test("the checks find nothing", () => {
  assertNoFindings(cluster);
});

test("tenants can run PostgreSQL", () => {
  assertInstalls(cluster, "cozystack.postgres-application");
});
`;

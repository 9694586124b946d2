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
}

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

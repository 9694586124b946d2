/** What the user says about a new cluster. */
export interface StarterOptions {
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
  readonly scripts: { readonly synth: string; readonly check: string };
  readonly devDependencies: readonly string[];
  readonly jest?: object;
}

/** The folder that is synthesized, committed, and applied by Flux. */
export const OUTPUT_FOLDER = 'manifests';

/** The Flux source of the project's own repository. */
export const SOURCE_NAME = 'cluster';

/** The name of the snapshot test, which is also the key of its snapshot. */
export const SNAPSHOT_TEST = 'the manifests are as they were last reviewed';

/** The tests of a new project. `cluster` is an app or a path, and `snapshot` and the assertions are in scope. */
export const STARTER_TESTS = `// After a change that you mean, run: npm run test:update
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

/** `check` accepts the applications in upstream's examples, manuals and end-to-end tests. */
import * as fs from 'node:fs';
import * as path from 'node:path';
import { catalog, CHECKOUT } from './support/checkout';
import { APPLICATION_API_VERSION } from '../../src/core/kinds';
import { describeKind } from '../../src/cozystack/describe-kind';
import { findingsIn, objectsIn } from '../support/cli';

const FOLDERS = ['docs', 'examples', 'hack', 'packages/apps', 'packages/extra'];
const START = `apiVersion: ${APPLICATION_API_VERSION}`;

/** The examples that do not work as they are written, by file, with words of each error that they earn. */
const BROKEN: Record<string, { reason: string; errors: RegExp }> = {
  'hack/e2e-install-cozystack.bats': {
    reason: 'It tests that this name is refused.',
    errors: /^Tenant foo-bar has a name/,
  },
  'packages/apps/vpc/README.md': {
    reason: "The chart's schema wants a list, so Helm fails.",
    errors: /subnets is a map/,
  },
};

/** The applications in a YAML file, a script or a page: each block that begins with the API's version and has a spec. */
function examplesIn(file: string): any[] {
  const lines = fs.readFileSync(path.join(CHECKOUT, file), 'utf8').split('\n');
  return lines.flatMap((line, first) => {
    if (line.trim() !== START) return [];
    const indent = line.indexOf(START);
    const belongs = (each: string) =>
      each.trim() === '' || (each.search(/\S/) >= indent && /^(?:[\s#]|\w+:)/.test(each.slice(indent)));
    const length = lines.slice(first).findIndex((each) => !belongs(each));
    const block = lines.slice(first, length < 0 ? undefined : first + length).map((each) => each.slice(indent));
    if (!block.some((each) => each.startsWith('spec:'))) return [];
    // A line that is only a variable of the shell stands for further keys.
    const text = block.filter((each) => !/^\s*\$[^:]*$/.test(each)).join('\n');
    // A script escapes what the shell would read, and puts a command's output in with `$(…)`.
    return objectsIn(text.replace(/\$\(.*\)/g, '${OUTPUT}').replace(/\\([$`])/g, '$1'));
  });
}

const EXAMPLES = FOLDERS.flatMap((folder) =>
  fs
    .readdirSync(path.join(CHECKOUT, folder), { recursive: true, encoding: 'utf8' })
    .filter((file) => /\.(?:ya?ml|md|sh|bats)$/.test(file) && !/(?:^|\/)(?:templates|charts)\//.test(file))
    .flatMap((file) => examplesIn(`${folder}/${file}`).map((example) => ({ file: `${folder}/${file}`, example }))),
);

test('the examples are found', () => expect(EXAMPLES.length).toBeGreaterThan(30));

test.each(EXAMPLES)('the $example.kind in $file is accepted', async ({ file, example }) => {
  // The scripts fill in names and namespaces from variables.
  const name = describeKind(example.kind).fixedName ?? (/^[a-z][-a-z\d]*$/.exec(example.metadata?.name)?.[0] || 'demo');
  const object = { ...example, metadata: { name, namespace: 'tenant-test' } };
  const findings = await findingsIn([object], '--cozystack', catalog.version);
  const errors = findings.filter(({ severity }) => severity === 'error').map(({ message }) => message);
  expect(errors.filter((message) => !BROKEN[file]?.errors.test(message))).toEqual([]);
});

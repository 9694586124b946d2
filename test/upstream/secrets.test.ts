/** Ordinary text must pass: upstream's examples and its charts' defaults are a large sample of it. */
import { readdirSync, readFileSync } from 'node:fs';
import * as path from 'node:path';
import { formatPath } from '../../src/core/json';
import { credentialsIn } from '../../src/core/secrets/places';
import { parseYaml } from '../../src/core/yaml-reader';

const CHECKOUT = process.env.COZYSTACK_CHECKOUT ?? '';
if (!CHECKOUT) throw new Error('set COZYSTACK_CHECKOUT to a checkout of Cozystack');
const FILES = readdirSync(CHECKOUT, { recursive: true, encoding: 'utf8' }).sort();

/** Most examples are scripts, with their manifests in here-documents. */
function documentsOf(file: string): unknown[] {
  const text = readFileSync(path.join(CHECKOUT, file), 'utf8');
  const texts = file.endsWith('.sh')
    ? Array.from(text.matchAll(/<<-? ?'?EOF.*\n([^]*?)\nEOF/g), ([, yaml]) => yaml)
    : [text];
  return texts.flatMap((yaml) => parseYaml(yaml, file).documents.map(({ value }) => value));
}

function credentialsOf(pattern: RegExp): string[] {
  const files = FILES.filter((file) => pattern.test(file));
  expect(files.length).toBeGreaterThan(25);
  return files.flatMap((file) =>
    documentsOf(file).flatMap((document) =>
      credentialsIn(document).map((at) => `${path.basename(file)} ${formatPath(at)}`),
    ),
  );
}

test("upstream's examples hold no credentials beyond four known findings", () => {
  expect(credentialsOf(/(?:^|\/)examples?\/.*\.(?:yaml|sh)$/)).toEqual([
    '05-mariadb-src.yaml spec.users.app.password',
    '30-mariadb-target.yaml spec.users.app.password',
    '01-create-strategy.sh spec.template.spec.containers[0].args[0]',
    '05-postgres-src.yaml spec.users.app.password',
  ]);
});

test("the defaults of upstream's applications hold none", () => {
  expect(credentialsOf(/^packages\/(?:apps|extra|core)\/[^/]+\/values\.yaml$/)).toEqual([]);
});

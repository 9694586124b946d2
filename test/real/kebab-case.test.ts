import fc from 'fast-check';
import { output } from './support/programs';
import { kebabCase } from '../../src/core/kebab-case';
import { objectsIn } from '../support/cli';
import { tempFolder } from '../support/files';

test("names are respelt as Helm's kebabcase does it", async () => {
  const names = fc.sample(fc.string({ unit: fc.constantFrom(...'abAB12_-.'), minLength: 1 }), {
    numRuns: 5000,
    seed: 1,
  });
  const chart = tempFolder({
    'Chart.yaml': 'apiVersion: v2\nname: names\nversion: 1.0.0\n',
    'values.yaml': JSON.stringify({ names }),
    'templates/names.yaml': 'names: [{{ range .Values.names }}{{ kebabcase . | quote }},{{ end }}]',
  });
  const [{ names: respelt }] = objectsIn(await output('helm', ['template', chart]));
  const differences = names.flatMap((name, index) =>
    kebabCase(name) === respelt[index] ? [] : `${name} ${respelt[index]}`,
  );
  expect(differences.slice(0, 20)).toEqual([]);
});

import { readFileSync } from 'node:fs';
import * as path from 'node:path';
import { objectsIn } from '../../support/cli';
import { tempFolder } from '../../support/files';
import { installedObjects, list, nameOf } from '../support/cluster';
import { PACKAGES, TestFleet } from '../support/fleet';

const labelOf = ({ kind, metadata }: any) => `${kind} ${metadata.name}`;

/** `expand` and `render` against what the operator and Helm really made. */
export function predictions(fleet: TestFleet): void {
  describe('predictions', () => {
    test('expand prints the releases that the operator created, with their specs', async () => {
      const predicted = (await fleet.printed('expand')).filter((each) => each.kind === 'HelmRelease');
      const created = await list('helmreleases', '--selector', 'cozystack.io/package');
      const specsOf = (releases: any[]) => Object.fromEntries(releases.map((each) => [nameOf(each), each.spec]));
      expect(predicted.length).toBeGreaterThan(80);
      expect(specsOf(predicted)).toEqual(specsOf(created));
    });

    test('render gives every release, with the objects that Helm installed', async () => {
      const folder = path.join(tempFolder(), 'rendered');
      await fleet.run(['render', '-f', fleet.stages, '--source', `cozystack-packages=${PACKAGES}`, '-o', folder]);
      const read = (file: string) => readFileSync(path.join(folder, file), 'utf8');
      const rendered: any[] = JSON.parse(read('.render.json')).releases;
      const releases = await list('helmreleases');
      expect(rendered.map((each) => each.release).sort()).toEqual(releases.map(nameOf).sort());

      // Helm does not record the files of a chart's crds folder. The platform chart renders the version only while it
      // is missing, so later revisions lack it.
      const version = await list('configmaps', '--field-selector', 'metadata.name=cozystack-version');
      const unrecorded = new Set([...(await list('crds')), ...version].map(labelOf));
      const differences: string[] = [];
      for (const release of releases) {
        const { file } = rendered.find((each) => each.release === nameOf(release));
        const predicted = file ? objectsIn(read(file)) : [];
        const installed = new Set((await installedObjects(release)).map(labelOf));
        const isThere = (object: any) => installed.has(labelOf(object)) || unrecorded.has(labelOf(object));
        const unforeseen = [...installed].filter((label) => !predicted.map(labelOf).includes(label));
        differences.push(
          ...predicted.filter((each) => !isThere(each)).map((each) => `${nameOf(release)} lacks ${labelOf(each)}`),
          ...unforeseen.map((label) => `${nameOf(release)} also has ${label}`),
        );
      }
      expect(differences).toEqual([]);
    });
  });
}

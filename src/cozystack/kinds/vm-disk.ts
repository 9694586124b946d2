import { chartObject } from './shared/chart-objects';
import { neighbour } from './shared/references';
import { required } from './shared/refusals';
import { IMAGES_PACKAGE, vmImage } from './shared/vm-images';
import { KindDescription } from '../kind-description';
import { mapAt, valueAt } from '../../core/json';

/** Mirrors packages/apps/vm-disk. */
export const description: KindDescription = {
  kind: 'VMDisk',
  summary: 'A disk for a `VMInstance`.',
  manualPage: 'virtualization/vm-disk',
  *refusals(values) {
    const sources = Object.keys(mapAt(values, ['source']));
    if (sources.length > 1) yield [['source'], `has the sources ${sources.join(' and ')}`, 'Keep one.'];
    const keys = ['source.disk.name', 'source.http.url', 'source.image.name'];
    yield* required(
      values,
      keys.filter((key) => sources.includes(key.split('.')[1])),
    );
  },
  neededKeys: ['source'],
  chartObjects: (values) => [
    chartObject(values, 'cdi.kubevirt.io/v1beta1', 'DataVolume', [
      ['spec.storage.resources.requests.storage', 'storage'],
    ]),
  ],
  neededPackages: (values) => (valueAt(values, ['source', 'image']) === undefined ? [] : [IMAGES_PACKAGE]),
  *references(from, declared) {
    yield* neighbour(from, ['source', 'disk', 'name'], 'VMDisk', declared);
    yield* vmImage(from, ['source', 'image', 'name'], declared);
  },
  risks: [
    {
      paths: ['source'],
      kind: 'immutable',
      outcome: 'The source is read only when a disk is created, so the existing disk keeps its contents.',
    },
  ],
  repairs: [
    {
      kind: 'DataVolume',
      field: 'spec.storage.resources.requests.storage',
      harm: 'immutable',
      reason:
        'The chart keeps the spec of a disk that exists, and a hook grows its claim: templates/pvc-resize-hook.yaml.',
    },
  ],
  // An empty map usually counts as a missing one, but `upload: {}` chooses the source.
  normalizeForRisks: (values) =>
    valueAt(values, ['source', 'upload'])
      ? { ...values, source: { ...mapAt(values, ['source']), upload: true } }
      : values,
  constructFields: { 'source.disk': 'VMDisk' },

  outputs: {
    dataVolumeName: {
      doc: "The name of the disk's DataVolume and PersistentVolumeClaim. Pass it to `virtctl image-upload dv`.",
      text: (app) => app.releaseName,
      object: 'DataVolume',
    },
  },

  fieldDocs: {
    optical: 'Whether a virtual machine sees the disk as a CD-ROM.',
    source:
      'The initial contents of the disk. Set at most one source. The source is read only when the disk is created.',
    'source.disk': 'Another disk of the tenant, to copy.',
    'source.http': 'An image to download.',
    'source.image': 'An image of the package `cozystack.vm-default-images`.',
    'source.upload': 'With `{}`, the disk waits for an upload.',
    storage: 'The size of the disk. It can grow, but not shrink.',
    'source.disk.name': 'The `VMDisk` to copy, by its name without the prefix `vm-disk-`.',
    'source.http.url': 'The address of a disk image, such as a `.qcow2` or `.iso` file.',
    'source.image.name': "The image's name without the prefix `vm-default-images-`, such as `ubuntu-24.04`.",
  },
};

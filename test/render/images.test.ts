import { imagesIn } from '../../src/model/named-images';
import { formatOciReference, parseOciReference } from '../../src/tools/oci';

const imagesOf = (body: object, kind = 'Thing') =>
  imagesIn({ apiVersion: 'v1', kind, metadata: { name: 'a' }, ...body }).map(({ name, as }) => `${as} ${name}`);

test('images are found in containers, in fields, and in arguments and variables', () => {
  const container = {
    image: 'busybox',
    args: ['--solver=quay.io/a/solver:v1'],
    env: [{ value: '3.8=quay.io/a/k:3.8\n3.9=quay.io/a/k:3.9' }],
  };
  const spec = {
    initContainers: [container],
    imageName: 'ghcr.io/a/pg:17',
    agent: { image: 'k8s.io/agent', version: 'v2' },
    image: { repository: 'a/b', tag: 'v3' },
  };
  expect(imagesOf({ spec })).toEqual([
    'container busybox',
    'text quay.io/a/solver:v1',
    'text quay.io/a/k:3.8',
    'text quay.io/a/k:3.9',
    'field ghcr.io/a/pg:17',
    'field k8s.io/agent:v2',
    'field a/b:v3',
  ]);
});

test('an image in parts keeps its digest', () => {
  const digest = `sha256:${'a'.repeat(64)}`;
  const spec = [digest, ''].map((each) => ({ image: { repository: 'a/b', tag: 'v3', digest: each } }));
  expect(imagesOf({ spec })).toEqual([`field a/b:v3@${digest}`, 'field a/b:v3']);
});

test("LINSTOR's images are put together from their parts", () => {
  const file =
    'base: quay.io/p\ncomponents:\n  loader: { tag: v9, image: noble, match: [{ osImage: Debian, image: bookworm }] }';
  expect(imagesOf({ data: { file } })).toEqual(['text quay.io/p/noble:v9', 'text quay.io/p/bookworm:v9']);
});

test('URLs, label keys, disk names and Secrets give none', () => {
  expect(
    imagesOf({ spec: { url: 'https://example.com/a:1', label: 'example.com/role:worker', image: 'ubuntu' } }),
  ).toEqual([]);
  expect(imagesOf({ stringData: { image: 'example.com/a:1' } }, 'Secret')).toEqual([]);
});

test.each([
  ['nginx', 'docker.io/library/nginx'],
  ['acme/web:1', 'docker.io/acme/web:1'],
  ['localhost:5000/web:1@sha256:ab', 'localhost:5000/web:1@sha256:ab'],
  ['oci://registry/a/b/', 'registry/a/b'],
])('%s is %s in full', (short, full) => {
  expect(formatOciReference(parseOciReference(short))).toBe(full);
});

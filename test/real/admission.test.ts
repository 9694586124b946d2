/** Compares our reading of CRDs and admission policies with a real API server, under server-side apply as Helm uses it. */
import { setTimeout } from 'node:timers/promises';
import { ApiServer, startApiServer } from './support/api-server';
import { Manifest } from '../../src/core/manifest';
import { Admission } from '../../src/render/admission/admission';
import { ObjectStore } from '../../src/render/object-store';

const text = { type: 'string' };
const SPEC = {
  type: 'object',
  required: ['mode'],
  'x-kubernetes-validations': [
    { rule: 'self.replicas <= self.most' },
    { rule: '!has(self.max__dash__age) || self.max__dash__age + 1 > 2' },
    { rule: '!has(self.ratio) || self.ratio * 2.0 <= 2.0' },
    { rule: '!has(self.word) || !matches(self.word, "^x")' },
    { rule: 'self.replicas == oldSelf.replicas + 100' },
  ],
  properties: {
    mode: { ...text, enum: ['fast', 'safe'], default: 'safe' },
    replicas: { type: 'integer', minimum: 0, exclusiveMinimum: true, default: 1 },
    most: { type: 'integer', default: 5 },
    'max-age': { type: 'integer' },
    ratio: { type: 'number' },
    port: { 'x-kubernetes-int-or-string': true },
    name: { ...text, pattern: '^[a-z]+$', maxLength: 8 },
    word: { ...text, pattern: '^[[:alpha:]]+$' },
    free: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true },
    labels: { type: 'object', additionalProperties: text, maxProperties: 1 },
    tags: { type: 'array', items: text, 'x-kubernetes-list-type': 'set' },
    users: {
      type: 'array',
      'x-kubernetes-list-type': 'map',
      'x-kubernetes-list-map-keys': ['name'],
      items: { type: 'object', required: ['name'], properties: { name: text, role: text } },
    },
  },
};

const CLUSTER: any[] = [
  {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: 'caches.example.com' },
    spec: {
      group: 'example.com',
      scope: 'Namespaced',
      names: { kind: 'Cache', plural: 'caches' },
      versions: [
        {
          name: 'v1',
          served: true,
          storage: true,
          schema: { openAPIV3Schema: { type: 'object', properties: { spec: SPEC } } },
        },
      ],
    },
  },
  { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'shop', labels: { banned: 'root' } } },
  {
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind: 'ValidatingAdmissionPolicy',
    metadata: { name: 'names' },
    spec: {
      matchConstraints: {
        resourceRules: [
          { apiGroups: ['example.com'], apiVersions: ['v1'], operations: ['CREATE'], resources: ['caches'] },
        ],
      },
      matchConditions: [{ name: 'slow', expression: '!has(object.spec.mode) || object.spec.mode != "fast"' }],
      variables: [{ name: 'banned', expression: 'namespaceObject.metadata.labels["banned"]' }],
      validations: [{ expression: '!has(object.spec.name) || object.spec.name != variables.banned' }],
    },
  },
  {
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind: 'ValidatingAdmissionPolicyBinding',
    metadata: { name: 'names' },
    spec: { policyName: 'names', validationActions: ['Deny'] },
  },
];

const ACCEPTED = [
  {},
  { replicas: 5, 'max-age': 2, ratio: 1, port: 'http', word: 'abc', free: { any: [1] } },
  { mode: null, free: { any: null } },
  { mode: 'fast', name: 'root' },
  { users: [{ name: 'a' }, { name: 'b' }], tags: ['a', 'b'] },
];
const REFUSED = [
  { name: 'root' },
  { replica: 1 },
  { name: null },
  { users: null },
  { word: 'xyz' },
  { replicas: 6 },
  { replicas: 0 },
  { replicas: '2' },
  { 'max-age': 1 },
  { ratio: 1.5 },
  { port: 0.5 },
  { mode: 'slow' },
  { name: 'Upper' },
  { labels: { a: 1 } },
  { labels: { a: 'x', b: 'y' } },
  { tags: ['a', 'a'] },
  { users: [{ name: 'a' }, { name: 'a', role: 'b' }] },
  { users: [{ role: 'b' }] },
];

const cache = (spec: object): Manifest => ({
  apiVersion: 'example.com/v1',
  kind: 'Cache',
  metadata: { name: 'a', namespace: 'shop' },
  spec,
});

let server: ApiServer;
beforeAll(async () => (server = await startApiServer()));
afterAll(() => server?.stop());

test('an object is refused exactly where the API server refuses it', async () => {
  const apply = (object: object, ...flags: string[]) =>
    server.kubectl(['apply', '--server-side', ...flags, '-f', '-'], JSON.stringify(object));
  const verdictOf = (spec: object) => apply(cache(spec), '--dry-run=server').then(() => 'accepted', String);
  await apply({ apiVersion: 'v1', kind: 'List', items: CLUSTER });
  // The server takes a moment to serve a CRD and to load a policy.
  while (!(await verdictOf({ name: 'root' })).includes('ValidatingAdmissionPolicy')) await setTimeout(200);

  const store = new ObjectStore();
  store.add(CLUSTER);
  const admission = new Admission(store);
  const verdicts = [];
  for (const spec of [...ACCEPTED, ...REFUSED]) {
    const objections = [
      ...admission.schemaObjections(cache(spec), true),
      ...admission.policyObjections(cache(spec), CLUSTER[1]),
    ];
    verdicts.push({ spec, ours: objections.length === 0, servers: (await verdictOf(spec)) === 'accepted' });
  }
  expect(verdicts).toEqual([
    ...ACCEPTED.map((spec) => ({ spec, ours: true, servers: true })),
    ...REFUSED.map((spec) => ({ spec, ours: false, servers: false })),
  ]);
  expect([...admission.unevaluated]).toEqual([]);
});

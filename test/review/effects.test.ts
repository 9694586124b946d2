import * as path from 'node:path';
import { diff } from './support';
import { BUILT_IN_VERSIONS, builtInCatalog, builtInEffects } from '../../src/catalog/built-in';
import { cozy8s, findingsIn, inputFile } from '../support/cli';
import { tempFile, tempFolder } from '../support/files';
import { application } from '../support/objects';

const change = (kind: string, before: object, after: object, ...flags: string[]) =>
  diff([application(kind, 'x', before)], [application(kind, 'x', after)], ...flags);
const topic = (replicas: number) => ({ topics: [{ name: 'a', partitions: 1, replicas, config: {} }] });
const stores = (...names: string[]) => ({ logsStorages: names.map((name) => ({ name, retentionPeriod: '1' })) });
const shards = (sharding: boolean, ...names: string[]) => ({
  sharding,
  shardingConfig: { shards: names.map((name) => ({ name, replicas: 3, size: '10Gi' })) },
});
const zoned = (volume: object) => ({ topology: 'MultiZone', volume: { zones: { z: {} }, ...volume } });

test.each(BUILT_IN_VERSIONS)('every kind of %s has effects', (version) => {
  expect(Object.keys(builtInEffects(version) ?? {})).toEqual(Object.keys(builtInCatalog(version).kinds));
});

describe("the effects of a kind's chart", () => {
  test.each<[string, object, object, string[]]>([
    ['Qdrant', {}, { size: '20Gi' }, ['immutable size']],
    ['Qdrant', {}, { size: '5Gi' }, ['shrink size']],
    ['NATS', {}, { jetstream: { size: '20Gi' } }, ['immutable jetstream.size']],
    ['NATS', { jetstream: { enabled: false } }, { jetstream: { enabled: false, size: '1Gi' } }, []],
    ['HTTPCache', {}, { nginx: { replicas: 1 } }, ['drop nginx.replicas']],
    ['HTTPCache', {}, { haproxy: { replicas: 1 } }, []],
    ['Kafka', {}, { kafka: { replicas: 1 } }, ['shrink kafka.replicas']],
    ['Kafka', topic(3), topic(1), ['immutable topics.a.replicas']],
    ['RabbitMQ', { replicas: 5 }, {}, ['shrink replicas']],
    ['OpenBAO', { replicas: 5 }, { replicas: 2 }, ['shrink replicas']],
    ['Postgres', {}, { replicas: 0 }, ['shrink replicas']],
    ['Monitoring', stores('a', 'b'), stores('a', 'a'), ['drop logsStorages.b']],
    ['MongoDB', shards(true, 'a', 'b'), shards(true, 'b'), ['drop shardingConfig.shards.a']],
    ['MongoDB', shards(false, 'a', 'b'), shards(false, 'b'), []],
    ['SeaweedFS', zoned({ replicas: 3 }), zoned({}), ['drop volume.zones.z.replicas']],
    ['SeaweedFS', zoned({}), zoned({ storageClass: 'local' }), ['immutable volume.storageClass']],
    ['SeaweedFS', zoned({}), zoned({ size: '20Gi' }), []],
    ['VMDisk', {}, { storage: '20Gi' }, []],
    ['VMInstance', {}, { external: true }, []],
  ])('give %s from %j to %j the risks %j', async (kind, before, after, risks) => {
    const ids = risks.map((each) => each.replace(' ', `:${kind}/tenant-acme/x:`));
    expect((await change(kind, before, after)).ids).toEqual(ids);
  });

  test('name the rendered object, and the version to go to first', async () => {
    const [risk] = (await change('Kubernetes', { version: 'v1.32' }, { version: 'v1.34' })).risks;
    expect(risk.id).toBe('replace:Kubernetes/tenant-acme/x:version');
    expect(risk.message).toMatch(/KamajiControlPlane.*Upgrade to v1\.33 first/);
  });

  test('cannot judge a value that Flux substitutes, and the report says so where the field matters', async () => {
    const notesOn = async (before: object, after: object) => (await change('Postgres', before, after)).notes.join();
    expect(await notesOn({ version: 'v17' }, { version: '${PG}' })).toContain("Postgres's version may be destructive");
    expect(await notesOn({ users: { a: { password: '${A}' } } }, { users: { a: { password: '${B}' } } })).toBe('');
  });

  test('do not cover free-form values, and the report says so', async () => {
    const { notes } = await change('NATS', {}, { config: { merge: { max_payload: 1 } }, external: true });
    expect(notes).toContainEqual(expect.stringContaining("effect of a change of NATS's config.merge is not judged"));
  });
});

describe('a kind without effects', () => {
  const { Kafka } = builtInCatalog().kinds;
  const stored = { formatVersion: 1, extends: 'v1.6.2', kinds: { Kafka } };

  test('is judged like the built-in kind of its name, and the report says what is not known', async () => {
    const catalog = tempFile(JSON.stringify(stored), 'catalog.json');
    const { ids, notes } = await change('Kafka', topic(1), {}, '--cozystack', catalog);
    expect(ids).toEqual(['drop:Kafka/tenant-acme/x:topics.a']);
    expect(notes).toContainEqual(expect.stringContaining('does not say what the values of Kafka do'));
  });

  test('earns a warning from an import that does not find its chart, unless that is meant', async () => {
    const spec = {
      application: { kind: 'Wiki', singular: 'wiki', plural: 'wikis', openAPISchema: '{"type":"object"}' },
      release: { prefix: 'wiki-', chartRef: Kafka.chartRef },
    };
    const file = inputFile({
      apiVersion: 'cozystack.io/v1alpha1',
      kind: 'ApplicationDefinition',
      metadata: { name: 'wiki' },
      spec,
    });
    const run = async (...flags: string[]) =>
      (await cozy8s('import', file, '-o', path.join(tempFolder(), 'out'), ...flags)).stderr;
    expect(await run()).toMatch(/effects-not-derived[^]*--chart Wiki=FOLDER/);
    expect(await run('--no-effects')).not.toContain('effects-not-derived');
  });
});

describe('a text that a chart does not escape', () => {
  const unescaped = async (kind: string, values: object) =>
    (await findingsIn([application(kind, 'x', values)])).filter(({ code }) => code === 'unescaped-value');
  const password = (text: string) => ({ users: { app: { password: text } } });

  test.each<[string, object]>([
    ['NATS', password('hunter\\s2')],
    ['NATS', password('hunter\\t2')],
    ['NATS', { users: { 'a"b': {} } }],
    ['Qdrant', { storageClass: 'fast #ssd' }],
    ['Qdrant', { storageClass: 'no' }],
  ])('is an error in %s with %j, and is not shown', async (kind, values) => {
    const findings = await unescaped(kind, values);
    expect(findings).toMatchObject([{ severity: 'error' }]);
    expect(JSON.stringify(findings)).not.toContain('hunter');
  });

  test.each<[string, object]>([
    ['NATS', password("@p: 'a' #b")],
    ['NATS', password('${PASSWORD}')],
    ['MongoDB', { bootstrap: { enabled: false, backupName: 'a: b' } }],
  ])('is none in %s with %j', async (kind, values) => {
    expect(await unescaped(kind, values)).toEqual([]);
  });
});

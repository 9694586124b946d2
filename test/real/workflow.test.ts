import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import * as path from 'node:path';
import { json } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { output } from './support/programs';
import { smallCozystack } from './support/small-cozystack';
import { runStep, stepsOf } from './support/workflow';
import { toYaml } from '../../src/core/yaml-writer';
import { application } from '../support/objects';
import { CLI, cozy8s } from '../support/cli';
import { ROOT, tempFolder, writeFiles } from '../support/files';

/** A new project that uses this checkout and its dependencies, so that nothing is installed. */
async function project(language: string): Promise<string> {
  const around = tempFolder({ 'node_modules/.bin/cozy8s': `#!/bin/sh\nexec node ${JSON.stringify(CLI)} "$@"\n` });
  await output('chmod', ['+x', path.join(around, 'node_modules/.bin/cozy8s')]);
  symlinkSync(ROOT, path.join(around, 'node_modules/cdk8s-cozystack'));
  const folder = path.join(around, 'project');
  await cozy8s('init', folder, '--language', language, '--library', '1.0.0');
  symlinkSync(path.join(ROOT, 'node_modules'), path.join(folder, 'node_modules'));
  return folder;
}

test.each([
  ['yaml', 'cluster/shop.yaml', /^::error file=cluster\/shop.yaml,line=\d+,title=invalid-value::.*lots/],
  ['typescript', 'src/cluster.ts', /^::error::.*Cluster\/.*Orders: error \[invalid-value\] .*lots.*%0A\w/],
])('the first step that an error stops annotates it once, in %s', async (language, file, annotation) => {
  const folder = await project(language);
  writeFiles(folder, { [file]: readFileSync(path.join(folder, file), 'utf8').replace('10Gi', 'lots') });
  const [, first] = stepsOf(folder).flatMap(({ name }) => name ?? []);
  const { status, log } = await runStep(folder, first, { TS_NODE_TRANSPILE_ONLY: 'true' });
  expect(status).toBe(1);
  expect(log.split('\n').filter((line) => line.startsWith('::'))).toEqual([expect.stringMatching(annotation)]);
});

test('the workflow checks with Helm, and shows its failure beside the value', async () => {
  const folder = await project('yaml');
  const workflow = readFileSync(path.join(folder, '.github/workflows/cozystack.yml'), 'utf8');
  expect(workflow).toMatch(/setup-helm@[^]*version: v4\.1\./);
  for (const file of readdirSync(path.join(folder, 'cluster'))) rmSync(path.join(folder, 'cluster', file));
  writeFiles(folder, {
    'cluster/search.yaml': toYaml(application('Qdrant', 'search', { replicas: 13 }, 'tenant-shop')),
  });
  const RENDER = [/RENDER: (.*)/.exec(workflow)?.[1], ...smallCozystack()].join(' ');
  const { status, log } = await runStep(folder, 'Check', { RENDER, COZY8S_CACHE_DIR: tempFolder() });
  expect([status, log]).toEqual([
    1,
    expect.stringMatching(/^::error file=cluster\/search.yaml,line=7,title=render-failed/m),
  ]);
});

test('the workflow adds its comment once, and then edits that one alone', async () => {
  const comment = (id: number, login: string, body: string) => ({ id, user: { login }, body });
  const BOT = 'github-actions[bot]';
  const comments = [comment(1, BOT, '<!-- cozy8s diff -->\nThe report of another workflow')];
  // GitHub's API for the comments of pull request 7, with one comment on each page.
  const server = createServer(async (request, response) => {
    const url = new URL(request.url!, `http://${request.headers.host}`);
    const isList = url.pathname === '/repos/acme/cloud/issues/7/comments';
    response.setHeader('Content-Type', 'application/json');
    if (request.method === 'GET' && isList) {
      const page = Number(url.searchParams.get('page') ?? 1);
      url.searchParams.set('page', String(page + 1));
      if (page < comments.length) response.setHeader('Link', `<${url}>; rel="next"`);
      return response.end(JSON.stringify([comments[page - 1]]));
    }
    const { body } = (await json(request)) as { body: string };
    const edited = comments.find(({ id }) => url.pathname === `/repos/acme/cloud/issues/comments/${id}`);
    if (request.method === 'POST' && isList) comments.push(comment(comments.length + 1, BOT, body));
    else if (request.method === 'PATCH' && edited) edited.body = body;
    else response.statusCode = 404;
    return response.end('{}');
  });
  const config = tempFolder();
  const socket = path.join(config, 'api.sock');
  writeFiles(config, { 'config.yml': `version: "1"\nhttp_unix_socket: ${socket}\n` });
  await once(server.listen(socket), 'listening');

  const folder = await project('yaml');
  const post = (report: string) =>
    runStep(folder, 'Post the diff', {
      // gh talks plain HTTP to this one host name.
      GH_HOST: 'github.localhost',
      GH_CONFIG_DIR: config,
      GH_NO_UPDATE_NOTIFIER: '1',
      GH_TELEMETRY: 'false',
      GH_TOKEN: 'token',
      GH_REPO: 'acme/cloud',
      NUMBER: '7',
      REPORT: gzipSync(report).toString('base64'),
    });
  try {
    expect(await post('First')).toMatchObject({ status: 0, log: '' });
    const first = comments[1].body;
    expect(first).toMatch(/\nFirst$/);
    comments.push(comment(3, 'reviewer', first), comment(4, 'other[bot]', first), comment(5, BOT, `> ${first}`));
    const expected = comments.map((each) =>
      each.id === 2 ? { ...each, body: first.replace('First', 'Second') } : { ...each },
    );
    expect(await post('Second')).toMatchObject({ status: 0, log: '' });
    expect(comments).toEqual(expected);
  } finally {
    server.close();
  }
});

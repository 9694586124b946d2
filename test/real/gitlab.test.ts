import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import * as path from 'node:path';
import { json } from 'node:stream/consumers';
import { runProgram } from '../../src/tools/process';
import { cozy8s } from '../support/cli';
import { tempFolder } from '../support/files';
import { listening } from '../support/servers';
import { runJob, scriptOf } from './support/pipeline';
import { output } from './support/programs';

test("init --ci gitlab writes a pipeline that fits GitLab's schema, and no workflow for GitHub", async () => {
  const folder = tempFolder();
  expect(await cozy8s('init', folder, '--ci', 'gitlab', '--library', '1.0.0')).toMatchObject({ exitCode: 0 });
  expect(existsSync(path.join(folder, '.github'))).toBe(false);
  const validate = (cwd: string) =>
    runProgram('check-jsonschema', ['--builtin-schema', 'vendor.gitlab-ci', '.gitlab-ci.yml'], { cwd });
  expect(await validate(folder)).toMatchObject({ status: 0 });
  expect(await validate(tempFolder({ '.gitlab-ci.yml': 'review: {scripts: [true]}' }))).toMatchObject({ status: 1 });
});

test.each(['review', 'note'])('the job %s passes shellcheck', async (job) => {
  const input = scriptOf(job, ['before_script', 'script']);
  expect(await output('shellcheck', ['--shell=bash', '-'], { input })).toBe('');
});

describe('the note', () => {
  const [BOT, PERSON] = [{ id: 1 }, { id: 2 }];
  const NOTES = '/projects/3/merge_requests/7/notes';

  /** GitLab's API for the notes of one merge request, with one note on each page. */
  async function gitLab(notes: { id: number; author: object; body: string }[]) {
    const server = createServer(async (request, response) => {
      const { pathname, searchParams } = new URL(request.url!, 'http://localhost');
      const answer = (status: number, body: unknown) => response.writeHead(status).end(JSON.stringify(body));
      if (request.headers['private-token'] !== 'token') return answer(401, {});
      if (pathname === '/user') return answer(200, BOT);
      const page = Number(searchParams.get('page'));
      if (request.method === 'GET' && pathname === NOTES) return answer(200, notes.slice(page - 1, page));
      const { body } = (await json(request)) as { body: string };
      if (request.method === 'POST' && pathname === NOTES)
        return answer(201, notes.push({ id: notes.length + 1, author: BOT, body }));
      const edited = notes.find(({ id }) => request.method === 'PUT' && pathname === `${NOTES}/${id}`);
      return edited ? answer(200, Object.assign(edited, { body })) : answer(404, {});
    });
    const variables = {
      CI_API_V4_URL: `http://${await listening(server)}`,
      CI_MERGE_REQUEST_PROJECT_ID: '3',
      CI_MERGE_REQUEST_IID: '7',
    };
    return (files: Record<string, string>, token = 'token') =>
      runJob(tempFolder(files), 'note', { ...variables, REVIEW_NOTE_TOKEN: token });
  }

  test('is posted once and then kept up to date, and no other note is edited', async () => {
    const notes = [{ id: 1, author: BOT, body: 'From another pipeline' }];
    const post = await gitLab(notes);
    expect(await post({ 'review.md': 'First `$(true)` "report"' })).toMatchObject({ status: 0 });
    expect(notes[1].body).toMatch(/^<!--.*-->\nFirst `\$\(true\)` "report"$/);
    const quote = { id: 3, author: PERSON, body: notes[1].body };
    notes.unshift({ ...quote });
    expect(await post({})).toMatchObject({ status: 0 });
    expect(notes.map(({ body }) => body)).toEqual([
      quote.body,
      'From another pipeline',
      expect.stringContaining('The review failed'),
    ]);
  });

  test('fails the job where GitLab refuses the token', async () => {
    const post = await gitLab([]);
    expect(await post({}, 'expired')).toMatchObject({ status: 1, stderr: expect.stringContaining('with 401') });
  });
});

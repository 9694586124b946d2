import { Manifest } from '../src/core/manifest';
import { Kubectl } from '../src/tools/kubectl';
import { runProgram } from '../src/tools/process';
import { application } from './support/objects';

jest.mock('../src/tools/process');

const PASSWORD = 'hunter2 "quoted"';
const encoded = (text: string) => Buffer.from(text).toString('base64');
const login = {
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name: 'login', namespace: 'default' },
  data: { short: encoded('hunter'), long: encoded(PASSWORD) },
};

test.each([
  ['an application', application('Postgres', 'orders', { users: { app: { password: PASSWORD } } })],
  ['a Secret', login],
])('a refusal that quotes the password of %s does not show it', async (_, object) => {
  const refusal = (plain: string, quoted: string) => `Error from server: denied the request: ${plain}, ${quoted}`;
  jest
    .mocked(runProgram)
    .mockResolvedValueOnce({ ok: true, status: 0, stdout: Buffer.from('{"current-context":"test"}'), stderr: '' })
    .mockResolvedValueOnce({
      ok: false,
      status: 1,
      stdout: Buffer.alloc(0),
      stderr: refusal(PASSWORD, JSON.stringify(PASSWORD)),
    });
  const kubectl = await Kubectl.open({});
  expect((await kubectl.apply([object as Manifest], false)).errors).toEqual([refusal('***', '"***"')]);
});

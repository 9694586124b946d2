import { readFileSync } from 'node:fs';
import * as path from 'node:path';
import { toYaml } from '../../src/core/yaml-writer';
import { cozy8s } from '../support/cli';
import { ROOT, tempFolder } from '../support/files';
import { platformPackage, tenant } from '../support/objects';

const page = readFileSync(path.join(ROOT, 'docs/fleet.md'), 'utf8');
const example = (language: string) => page.split(`\`\`\`${language}\n`)[1].split('```')[0];

test.each(['fleet.yaml', 'fleet.ts'])("the manual's %s passes every check", async (name) => {
  const folder = tempFolder({
    'fleet.yaml': example('yaml'),
    'fleet.ts': example('ts').replace("'cdk8s-cozystack'", JSON.stringify(ROOT)),
    'platform.yaml': toYaml(platformPackage()),
    'tenants/shop.yaml': toYaml(tenant('shop')),
  });
  const { exitCode, stderr } = await cozy8s(
    'check',
    '--cluster',
    'staging',
    '--cluster',
    'prod',
    '-f',
    path.join(folder, name),
  );
  expect([exitCode, stderr]).toEqual([0, expect.stringMatching(/^No findings|0 errors/m)]);
});

import * as path from 'node:path';
import { toYaml } from '../../src/core/yaml-writer';
import { cozy8s } from '../support/cli';
import { tempFolder } from '../support/files';
import { tenant } from '../support/objects';

test('a kustomization may list a file that was already read by another path', async () => {
  const folder = tempFolder({
    'kustomization.yaml': toYaml({ resources: ['tenants/shop.yaml'] }),
    'tenants/shop.yaml': toYaml(tenant('shop')),
  });
  const tenants = path.relative('.', path.join(folder, 'tenants'));
  expect(await cozy8s('check', '-f', tenants, '-f', folder)).toMatchObject({ exitCode: 0 });
});

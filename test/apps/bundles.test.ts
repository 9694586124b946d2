import { PLATFORM_CHART, readBundles } from '../../src/catalog/importer/bundles';
import { Checkout } from '../../src/catalog/importer/checkout';
import { BUNDLES } from '../../src/catalog/types';
import { tempFolder } from '../support/files';

const WIKI = '{{ include "cozystack.platform.package.default" (list "acme.wiki" $) }}';
const HELPERS = `
{{ define "cozystack.platform.system.plain" }}${WIKI}{{ end }}
{{ define "cozystack.platform.system.nested" }}{{ if .a }}{{ end }}${WIKI}{{ end }}`;

function bundlesOf(system: string) {
  const templates = [
    ['_helpers.tpl', HELPERS],
    ...BUNDLES.map((name) => [`bundles/${name}.yaml`, name === 'system' ? system : '']),
  ];
  const files = templates.map(([name, text]) => [`${PLATFORM_CHART}/templates/${name}`, text]);
  return readBundles(new Checkout(tempFolder(Object.fromEntries(files))));
}

test('a package gets the conditions around it, and no others', () => {
  const template = `{{ if .Values.bundles.system.enabled }}{{ if .Values.other }}{{ else if .Values.more }}{{ end }}
    {{ if .Values.authentication.oidc.enabled }}{{ include "cozystack.platform.package" (list "acme.wiki" "oidc" $) }}
    {{ else }}{{ include "cozystack.platform.system.plain" $ }}{{ end }}{{ end }}`;
  expect(bundlesOf(template)).toEqual([
    { package: 'acme.wiki', bundle: 'system', variant: 'oidc', oidc: true },
    { package: 'acme.wiki', bundle: 'system', variant: 'default', oidc: false },
  ]);
});

test.each([
  `{{ if .Values.wiki.enabled }}${WIKI}{{ end }}`,
  `{{ if and .Values.bundles.system.enabled .Values.wiki.enabled }}${WIKI}{{ end }}`,
  `{{ if .Values.publishing.proxyProtocol }}{{ else }}${WIKI}{{ end }}`,
  `{{ if .Values.authentication.oidc.enabled }}{{ else if .Values.wiki }}${WIKI}{{ end }}`,
  '{{ include "cozystack.platform.package" (list "acme.wiki" $wikiVariant $) }}',
  '{{ include "cozystack.platform.package.default" (list $name $) }}',
  '{{ include "cozystack.platform.system.nested" $ }}',
  '{{ include "cozystack.platform.wiki" $ }}',
])('%s is refused, and not read as something simpler', (template) => {
  expect(() => bundlesOf(template)).toThrow('cannot read');
});

// `node provider.js staged|plain one|many TENANTS OUTDIR`: a platform whose tenants have ten applications each.
const { App, Chart } = require('cdk8s');
const { Application, Platform, StagedApp, Tenant } = require('../..');
const { APPLICATIONS } = require('./applications');

const [kind, charts, tenants, outdir] = process.argv.slice(2);
const app = kind === 'staged' ? new StagedApp({ outdir }) : new App({ outdir });
const platform = new Platform(new Chart(app, 'prod'), 'Cozystack', { variant: 'isp-full' });
for (let n = 0; n < Number(tenants); n++) {
  const scope = charts === 'many' ? new Chart(app, `t${n}`) : platform.rootTenant;
  const tenant = new Tenant(scope, `t${n}`, { name: `t${n}`, resourceQuotas: { cpu: 64 } });
  for (const props of APPLICATIONS) new Application(tenant, props.name, props);
}
app.synth();

// `node dependencies.js COUNT WIDTH`: objects that each depend on the WIDTH before them.
const { ApiObject, Chart } = require('cdk8s');
const { StagedApp } = require('../..');

const [count, width] = process.argv.slice(2).map(Number);
const app = new StagedApp();
const chart = new Chart(app, 'chart');
const objects = [];
for (let n = 0; n < count; n++) {
  const object = new ApiObject(chart, `c${n}`, {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: `c${n}`, namespace: 'a' },
  });
  object.addDependency(...objects.slice(-width));
  objects.push(object);
}
app.synthYaml();

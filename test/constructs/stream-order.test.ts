import { ApiObject, App, Chart } from 'cdk8s';
import { StagedApp } from '../../src';
import { objectsIn } from '../support/cli';
import { addPlatform, stagedChart } from '../support/constructs';

const kindsIn = (app: App) => objectsIn(app.synthYaml()).map(({ kind }) => kind);
const add = (chart: Chart, apiVersion: string, kind: string) =>
  new ApiObject(chart, kind, { apiVersion, kind, metadata: { name: 'a', namespace: 'a' } });

test.each([App, StagedApp])("the operator's Namespace and ServiceAccount precede its Deployment in %p", (AppClass) => {
  const app = new AppClass();
  addPlatform(new Chart(app, 'prod'));
  const wanted = ['Namespace', 'ServiceAccount', 'Deployment'];
  expect(kindsIn(app).filter((kind) => wanted.includes(kind))).toEqual(wanted);
});

test('a stage has what the API server looks up first, and webhooks last', () => {
  const { app, chart } = stagedChart();
  add(chart, 'admissionregistration.k8s.io/v1', 'MutatingWebhookConfiguration');
  add(chart, 'v1', 'Pod');
  add(chart, 'v1', 'ServiceAccount');
  expect(kindsIn(app)).toEqual(['ServiceAccount', 'Pod', 'MutatingWebhookConfiguration']);
});

test('addDependency wins over the order of the kinds', () => {
  const { app, chart } = stagedChart();
  add(chart, 'v1', 'ServiceAccount').addDependency(add(chart, 'v1', 'Secret'));
  expect(kindsIn(app)).toEqual(['Secret', 'ServiceAccount']);
});

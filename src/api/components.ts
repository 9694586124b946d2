export * from '../constructs/chart-source';
export * from '../constructs/rendered-component';
export * from '../constructs/rendered-component-props';

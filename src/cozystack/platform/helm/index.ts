/** Helm's side of the platform, for charts that the model does not mirror. The built-in releases never load it. */
export * from './bundle-probe';
export * from './core-charts';
export * from './findings';
export * from './package-specs';

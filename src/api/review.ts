export * from '../testing/cozystack-testing';
export * from '../testing/options';

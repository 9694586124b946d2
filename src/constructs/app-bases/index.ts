// What a schema cannot tell: the outputs of each kind, and its references. A generated class extends the base of its
// name. The bases are not exported from the library, so jsii shows their members on the generated classes.

export * from './clusters';
export * from './databases';
export * from './machines';
export * from './messaging';
export * from './networks';
export * from './services';

export * from '../fleet/fleet';
export * from '../fleet/fleet-props';

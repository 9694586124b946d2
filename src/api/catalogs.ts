export * from '../constructs/application-definition';
export * as apps from '../constructs/apps';
export * from '../constructs/backup-plan';
export * from '../constructs/module-settings';

import { secret } from '../support/fleet';

/** A password that a person chose, which only its name or its place gives away, and one that was generated. */
const [CHOSEN, GENERATED] = ['hunter2', 'x7Kq2mPz9Lw4'];

/** What no command may print or commit. */
export const LEAK = new RegExp(`${CHOSEN}|${GENERATED}|20250607|${btoa('-----BEGIN EC PRIVATE')}`);

/** Values with one credential each. */
export const CREDENTIALS: object[] = [
  { pin: { password: 20250607 } },
  { s3SecretKey: 'hunter2' },
  { url: 'postgres://app:hunter2@db/orders' },
  { env: [{ name: 'DB_PASSWORD', value: 'hunter2' }] },
  { cloudInit: '#cloud-config\npassword: hunter2\n' },
  { passwords: ['hunter2'] },
  { config: '{"user":"app","password":"hunter2"}' },
  { args: ['--token', 'hunter2'] },
  { command: 'serve --db-password=hunter2 --verbose' },
  { dsn: 'host=db password=hunter2' },
  { url: 'jdbc:postgresql://db/orders?user=app&password=hunter2' },
  { env: [{ name: 'DB_PASS', value: 'hunter2' }] },
  { extraObjects: [secret('login', { anything: 'hunter2' })] },
  { slack: { url: 'https://hooks.slack.com/services/T0/B0/hunter2' } },
  { key: '-----BEGIN OPENSSH PRIVATE KEY-----\nhunter2' },
  { kubeconfig: `client-key-data: ${btoa('-----BEGIN EC PRIVATE KEY-----\nhunter2')}` },
  { cloudInit: '#cloud-config\nchpasswd:\n  expire: false\n  list: |\n    root:hunter2\n' },
  { cloudInit: "runcmd:\n  - echo 'root:hunter2' | chpasswd\n" },
  { headers: { Authorization: 'Bearer hunter2' } },
  { httpHeaders: [{ name: 'Authorization', value: 'Basic hunter2' }] },
  { command: 'curl -H "Authorization: Bearer hunter2" https://example.com' },
  { url: `https://ghp_${'hunter2'.repeat(5)}@git.example.com/code` },
  { auths: { 'registry.example.com': { auth: 'hunter2' } } },
  { adminPassword: { value: 'hunter2' } },
  { passwords: { admin: 'hunter2' } },
  { smtp: { user: 'app', pass: 'hunter2' } },
  { encryptionKey: 'hunter2' },

  // Names
  ...['pwd', 'adminPwd', 'PGPASS', 'requirepass', 'rootpw', 'masterauth', 'appkey', 'psk', 'authKey'].map((name) => ({
    [name]: CHOSEN,
  })),
  ...['auth', 'KEY', 'STRIPE_KEY', 'salt', 'cookie', 'token2'].map((name) => ({ [name]: GENERATED })),
  { tls: { key: GENERATED } },
  { users: { alice: GENERATED } },
  { secrets: { a: GENERATED } },
  { tokens: [GENERATED] },
  { 'password:hunter2': null },
  { 'https://app:hunter2@mirror.example.com': {} },
  ...[
    // Flow style, and other syntaxes in text
    'users:\n  - {name: root, password: hunter2, type: text}\n',
    'db: {pwd: "hunter2"}',
    'chpasswd: {list: ["root:hunter2"]}',
    'authorization { token: hunter2 }',
    "{'user': 'app', 'password': 'hunter2'}",
    '{\\"password\\":\\"hunter2\\"}',
    'env:\n  - name: DB_PASS\n    value: hunter2\n',
    'password: |\n  hunter2\n',
    '{"kind":"Secret","stringData":{"a":"hunter2"}}',
    '<password>hunter2</password>',
    'port 6379\nrequirepass hunter2\n',
    "CREATE USER app WITH PASSWORD 'hunter2';",
    '//npm.example.com/:_authToken=hunter2',
    `passwd: $6$salt$${GENERATED}${GENERATED}`,
    // Commands
    'kubeadm join 10.0.0.1:6443 --token hunter2',
    'mysqlsh --password \\\n  hunter2',
    'runcmd: [[login, --password, hunter2]]',
    'tailscale up --authkey=hunter2',
    `run --key=${GENERATED}`,
    'mysql -u root -phunter2',
    'sshpass -p hunter2 ssh host',
    'curl -u app:hunter2 https://example.com',
    'curl -H "X-Api-Key: hunter2" https://example.com',
    'echo hunter2 | helm registry login --password-stdin',
    // URLs and DSNs
    'nats://hunter2@hub.example.com:7422',
    `https://${GENERATED}@sentry.example.com/1`,
    'postgres://app:a/hunter2@db/orders',
    'https://example.com/i.img?token=hunter2',
    'https://a.blob.example.com/i.img?sv=2022-11-02&sig=hunter2',
    'https://s3.example.com/i.img?X-Amz-Signature=hunter2',
    'app:hunter2@tcp(db:3306)/orders',
    'app:hunter2@db:5432/orders',
    'Server=db;Uid=app;Pwd=hunter2;',
    `https://chat.example.com/hooks/${GENERATED}`,
    'https://discord.com/api/webhooks/1/hunter2',
    'https://api.telegram.org/bot1:hunter2/sendMessage',
  ].map((note) => ({ note })),
  { slack: { url: `https://chat.example.com/${GENERATED}` } },
];

/** Values that sound like a credential, and hold none. */
export const ORDINARY: object[] = [
  { existingSecret: 'login', imagePullSecret: 'pull' },
  { secretName: 'login', secretKey: 'password' },
  { args: ['--token', '$(TOKEN)', '--use-token', '--verbose'], proxyPass: 'http://web' },
  { command: 'serve --token="$(cat /run/token)" --password=$PASSWORD', config: '{"user":"app","password":""}' },
  { extraObjects: [secret('login', { anything: '{{ .Values.anything }}' })], imagePullSecrets: ['pull'] },
  { s3SecretKey: '<your-secret-key>', password: '' },
  { passwords: { secretName: 'logins', key: 'admin' } },
  { automountServiceAccountToken: true, url: 'postgres://app:$(PASSWORD)@db/orders' },
  {
    caBundle: btoa('-----BEGIN CERTIFICATE-----\nAAAA'),
    authorization: 'RBAC',
    passwords: { existingSecret: 'login' },
  },
  { command: 'curl -H "Authorization: Bearer $TOKEN" https://example.com', config: 'proxy_pass: http://web' },
  { cloudInit: 'chpasswd:\n  expire: false\n  list: |\n    root:RANDOM\nmounts:\n  - host:/data\n' },

  { PWD: '/srv/app', tokenTTL: '1h', auth: 'oidc', tls: { key: 'tls.key' }, secrets: { provider: 'Route53Provider' } },
  {
    tokenProxy: { image: `example.com/token-proxy:v1@sha256:${'0a1b'.repeat(16)}` },
    'checksum/secrets': '0a1b'.repeat(16),
  },
  {
    subjects: [
      'oidc:alice@example.com',
      'git@example.com:org/code',
      'ssh://git@example.com/code',
      'postgres://app@db/orders',
    ],
  },
  { hook: 'https://webhook.shop.svc/hooks/validate', image: 'https://example.com/i.img?version=2' },
  {
    a: 'kubectl create secret generic login --from-file=password',
    b: 'psql --no-password orders',
    c: 'docker run -u 1000:1000 x',
  },
  { a: 'echo "cannot read the token: access denied"', b: 'Keep the password in a Secret, token: see below.' },
  {
    a: 'volumes: [{secret: {secretName: tls}}]',
    b: 'ssh_pwauth: false\nlock_passwd: true\n',
    c: 'arn:aws:secretsmanager:eu:1:secret:db-Ab1Cd2Ef3',
  },
];

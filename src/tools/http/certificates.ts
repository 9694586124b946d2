import { readdirSync, readFileSync } from 'node:fs';
import * as path from 'node:path';
import tls from 'node:tls';

// Where Go looks for the system's certificates, and so Helm and oras: crypto/x509/root_linux.go.
const SYSTEM_FILES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
  '/etc/pki/tls/cacert.pem',
  '/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem',
  '/etc/ssl/cert.pem',
];
const SYSTEM_FOLDERS = ['/etc/ssl/certs', '/etc/pki/tls/certs'];
const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

const contexts = new Map<string, tls.SecureContext>();

/** A TLS context that trusts the system's certificate authorities as well as Node's own. */
export function trustedAuthorities(): tls.SecureContext {
  const { SSL_CERT_FILE, SSL_CERT_DIR, NODE_EXTRA_CA_CERTS } = process.env;
  const key = JSON.stringify([SSL_CERT_FILE, SSL_CERT_DIR, NODE_EXTRA_CA_CERTS]);
  const known = contexts.get(key);
  if (known) return known;
  const files = [
    ...(SSL_CERT_FILE ? [SSL_CERT_FILE] : SYSTEM_FILES),
    ...(SSL_CERT_DIR ? SSL_CERT_DIR.split(path.delimiter) : SYSTEM_FOLDERS).flatMap(filesIn),
    ...(NODE_EXTRA_CA_CERTS ? [NODE_EXTRA_CA_CERTS] : []),
  ];
  // The stores of macOS and Windows are not files. Node reads them from version 22.15 on.
  const store = (tls as { getCACertificates?(type: 'system'): string[] }).getCACertificates?.('system') ?? [];
  const context = tls.createSecureContext({
    ca: [...new Set([...tls.rootCertificates, ...store, ...files.flatMap(certificatesIn)])],
  });
  contexts.set(key, context);
  return context;
}

function filesIn(folder: string): string[] {
  return unlessUnreadable(() => readdirSync(folder).map((name) => path.join(folder, name)));
}

function certificatesIn(file: string): string[] {
  return unlessUnreadable(() => readFileSync(file, 'utf8').match(CERTIFICATE) ?? []);
}

/** Each system has only some of these places. */
function unlessUnreadable(read: () => string[]): string[] {
  try {
    return read();
  } catch {
    return [];
  }
}

const SECRET_FILE =
  /(?:^|[\\/])(?:\.env(?:\.(?!example$|sample$|template$)[^\\/]+)?|\.(?:netrc|pgpass|npmrc|pypirc|git-credentials)|id_(?:rsa|dsa|ecdsa|ed25519)|[^\\/]+\.(?:pem|key|p12|pfx))$/i;

/** Redaction goes by what a secret looks like, and in these files anything may be one. */
export function holdsSecrets(path: string): boolean {
  return SECRET_FILE.test(path);
}

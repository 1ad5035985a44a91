import { findLinkSecrets } from './link-secrets';
import { findNamedSecrets } from './named-secrets';
import { findRecoverySecrets } from './recovery-secrets';
import type { Range } from './text';
import { findVendorKeys } from './vendor-keys';

export const REDACTED = '[secret]';

export interface Redaction {
  text: string;
  /** What was taken out, for removing it from a reply that repeats it. Never stored. */
  secrets: string[];
}

/** Each secret costs one more pass over the text. */
const MOST_REPEATS_SOUGHT = 200;

/** Replaces keys, tokens, passwords, recovery phrases, card numbers, what makes a link a credential, and any of the `known` secrets. */
export async function redact(
  text: string,
  known: readonly string[] = [],
  { keepsLines = false } = {},
): Promise<Redaction> {
  const ranges = [
    ...(await findVendorKeys(text)),
    ...[findNamedSecrets, findRecoverySecrets, findLinkSecrets, findByShape].flatMap((find) => find(text)),
  ];
  const secrets = [...new Set(ranges.map(({ start, end }) => text.slice(start, end)))];
  // Marked first and replaced in one pass, so that secrets which overlap leave nothing of each other.
  const isSecret = new Uint8Array(text.length + 1);
  for (const { start, end } of ranges) isSecret.fill(1, start, end);
  for (const secret of [...new Set([...known, ...secrets])].slice(0, MOST_REPEATS_SOUGHT)) {
    if (REDACTED.includes(secret)) continue;
    for (let at = text.indexOf(secret); at >= 0; at = text.indexOf(secret, at + secret.length))
      isSecret.fill(1, at, at + secret.length);
  }
  let redacted = '';
  let end = 0;
  for (let start = isSecret.indexOf(1); start >= 0; start = isSecret.indexOf(1, end)) {
    redacted += text.slice(end, start) + REDACTED;
    end = isSecret.indexOf(0, start);
    if (keepsLines) redacted += text.slice(start, end).replace(/[^\n]+/g, '');
  }
  return { text: redacted + text.slice(end), secrets };
}

/** Programs that take a password after a short flag, by that flag. */
const PASSWORD_FLAGS = {
  p: 'sshpass|(?:docker|podman|az|oc|cf|helm registry) login|mongo(?:sh|dump|restore|import|export)?|cqlsh|7za?',
  P: 'sqlcmd|bcp|(?:un)?zip|mosquitto_[ps]ub|ipmitool',
  a: '(?:redis|valkey)-cli',
  w: 'ldap(?:search|add|modify|delete|whoami)',
};

/** Each pattern's first group is the secret. */
const SHAPES = [
  ...Object.entries(PASSWORD_FLAGS).map(
    ([flag, programs]) =>
      new RegExp(
        String.raw`\b(?:${programs}) (?:(?!ssh )[^\n|&;]){0,120}?(?<= )-${flag} ?["']?([^\s$"'<-][^\s"']{3,200})`,
        'dg',
      ),
  ),
  /:\/\/[^\s:/@]{0,100}:([^\s/]{1,200})@/dg,
  /\b(?:Bearer|Authorization: (?:Basic|Token)) ((?![a-z]+\b)[\w.~+/=-]{12,4000})/dg,
  /\b(?:mysql\w{0,5}|mariadb) [^\n]{0,80}?(?<= )-p([^\s$]\S{3,200})/dg,
  /\bcurl [^\n]{0,200}?(?<= )(?:-u|--user) ["']?[^\s:]{1,60}:([^\s$"'][^\s"']{3,200})/dg,
  /(?<![\w-])(eyJ[\w-]{8,4000}\.[\w-]{4,4000}(?:\.[\w-]{1,4000})?)/dg,
  /(?<![\w-])((?:sk|pk|rk|gh[pousr]|github_pat|glpat|xox[abprs]|hf|whsec|npm)[-_](?![a-z_-]{1,200}\d?(?![\w-]))[\w-]{10,})/dg,
  /\b((?:AKIA|ASIA)[A-Z0-9]{12,}|AIza[\w-]{20,})/dg,
  /(?<![\w+/-])((?=[\w+]{0,40}\d[\w+]{0,40}\d[\w+]{0,40}\d)(?=[\w+]{0,40}[a-z])(?=[\w+]{0,40}[A-Z])[A-Za-z0-9+]{28,}={0,2})/dg,
  /(?<![\d-])(\d{4}[ -]\d{4}[ -]\d{4}[ -]\d{4}|(?<![\w.])(?:4\d|5[1-5])\d{14}|\d{3}-\d{2}-\d{4})(?![\d-])/dg,
  /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:[\w\s+/=\\:,]|-(?!-))*(?:-----END [A-Z ]{0,20}PRIVATE KEY-----)?)/dg,
];

function findByShape(text: string): Range[] {
  return SHAPES.flatMap((shape) => [...text.matchAll(shape)]).flatMap(({ indices }) =>
    indices?.[1] ? [{ start: indices[1][0], end: indices[1][1] }] : [],
  );
}

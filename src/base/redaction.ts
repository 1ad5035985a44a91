import { lintSource } from '@secretlint/core';
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { Range } from './text';

export const REDACTED = '[secret]';

export interface Redaction {
  text: string;
  /** What was taken out, for removing it from a reply that repeats it. Never stored. */
  secrets: string[];
}

/** Replaces keys, tokens, passwords and card numbers, and any of the `known` secrets. */
export async function redact(text: string, known: readonly string[] = []): Promise<Redaction> {
  const ranges = [...(await findVendorKeys(text)), ...findNamedSecrets(text), ...findByShape(text)];
  const secrets = [...new Set(ranges.map(({ start, end }) => text.slice(start, end)))];
  let redacted = '';
  let position = 0;
  for (const { start, end } of ranges.sort((a, b) => a.start - b.start)) {
    if (start >= position) redacted += text.slice(position, start) + REDACTED;
    position = Math.max(position, end);
  }
  redacted += text.slice(position);
  for (const secret of [...known, ...secrets].slice(0, MOST_REPEATS_SOUGHT)) {
    redacted = redacted.replaceAll(secret, REDACTED);
  }
  return { text: redacted, secrets };
}

/** Each secret costs one more pass over the text. */
const MOST_REPEATS_SOUGHT = 200;

// Without the preset's comment filter, through which a pasted "secretlint-disable" would switch redaction off.
const VENDOR_RULES = rules.filter(({ meta }) => meta.type === 'scanner').map((rule) => ({ id: rule.meta.id, rule }));

async function findVendorKeys(content: string): Promise<Range[]> {
  const { messages } = await lintSource({
    source: { content, filePath: 'message.txt', contentType: 'text' },
    options: { config: { rules: VENDOR_RULES }, noPhysicFilePath: true },
  });
  return messages.map(({ range: [start, end] }) => ({ start, end }));
}

const PASSWORD = String.raw`pass(?:word|phrase|code|wd|wort)|(?<![a-z])(?:pwd?|pin)|kennwort|wachtwoord|contraseña|mot de passe|senha|hasło|пароль|密码|密碼|パスワード|비밀번호`;
const CREDENTIAL = String.raw`secret|token|credentials?|creds|login|(?<![a-z])pass|(?:api|access|private|licen[cs]e|signing|encryption|ssh|admin)[ _-]?key|(?<![a-z])key|(?:recovery|backup|access|door|security|2fa) code|ssn|social security(?: number)?|(?:passport|account) number|clave|ключ|токен|密钥`;
const SECRET_NAME = new RegExp(`(?:(${PASSWORD})|${CREDENTIAL})(?![a-z])`, 'giu');
/** From a secret's name to its value: "is", "=", or a few words such as "for the staging box is". */
const ASSIGNMENT =
  /^(?:["'`]?\s{0,3}(?:[:=：]|=>|是|为|は|는|—)|(?: [^\s,;]{1,30}){0,6}?(?::|,? (?:is|was|to|it's|its|ist|lautet|es|est|é|è|это|=)(?: now| still| just)?:?(?= )))\s{0,3}/iu;
const VALUE =
  /^(?:"([^"\n]{3,200})"|'([^'\n]{3,200})'|`([^`\n]{3,200})`|([^\s"'`，。、\p{sc=Han}\p{sc=Hiragana}]{4,200}))/du;
/** What people say about a password that is not its value, and what code declares it as. */
const NOT_A_VALUE =
  /^(?:\w+(?:ed|ing|ly|ble)|wrong|incorrect|correct|invalid|valid|empty|blank|null|none|undefined|true|false|string|weak|strong|long|short|never|always|also|only|still|just|sent|kept|shown|hidden|read|same|different|plain|optional|fine|safe|secure|reset|something|what|that|this|there|their|your|from|with|under|over|less|more|very|good|gone|lost)$/i;

function findNamedSecrets(text: string): Range[] {
  return [...text.matchAll(SECRET_NAME)].flatMap(({ index, 0: name, 1: password }) => {
    const afterName = index + name.length;
    const rest = text.slice(afterName, afterName + 400);
    const assignment = ASSIGNMENT.exec(rest)?.[0];
    // Some people leave out the verb: "password hunter2".
    const lead = assignment ?? /^ /.exec(rest)?.[0];
    const match = lead === undefined ? null : VALUE.exec(rest.slice(lead.length));
    const group = match?.indices?.slice(1).find(Boolean);
    if (lead === undefined || !match || !group) return [];
    const isQuoted = match[4] === undefined;
    const whole = match[0].slice(...group);
    const value = isQuoted ? whole : whole.replace(/[.,;:)\]}]{1,4}$/, '');
    const start = afterName + lead.length + group[0];
    const isPassword = Boolean(password && assignment);
    if (isPassword && /^passphrase/i.test(name) && !isQuoted && !NOT_A_VALUE.test(value)) {
      return [{ start, end: start + (/^[^,.;\n]+/.exec(rest.slice(lead.length))?.[0].length ?? value.length) }];
    }
    return isSecretValue(value, isPassword, isQuoted) ? [{ start, end: start + value.length }] : [];
  });
}

function isSecretValue(value: string, isPassword: boolean, isQuoted: boolean): boolean {
  const isReference = /^[$<{[%~/]|^\w+(?:\.[a-z_]\w*)*[([]|^[a-z_]+(?:\.[a-z_]+)+$/i.test(value);
  if (value.length < 4 || isReference || /^[A-Z]+(?:_[A-Z]+)+$/.test(value)) return false;
  if (isPassword) return isQuoted || !NOT_A_VALUE.test(value);
  return value.length >= 6 && (/\d/.test(value) || /^\w+(?:-\w+){2,}$/.test(value));
}

/** Each pattern's first group is the secret. */
const SHAPES = [
  /:\/\/[^\s:/@]{0,100}:([^\s/]{1,200})@/dg,
  /\bBearer ([\w.~+/=-]{12,4000})/dg,
  /(?<![\w-])(eyJ[\w-]{8,4000}\.[\w-]{4,4000}(?:\.[\w-]{1,4000})?)/dg,
  /(?<![\w-])((?:sk|pk|rk|gh[pousr]|github_pat|glpat|xox[abprs]|hf|whsec|npm)[-_](?=[\w-]{0,200}\d)[\w-]{10,})/dg,
  /\b((?:AKIA|ASIA)[A-Z0-9]{12,}|AIza[\w-]{20,})/dg,
  /(?<![\w+/-])((?=[\w+]{0,40}\d[\w+]{0,40}\d[\w+]{0,40}\d)(?=[\w+]{0,40}[a-z])(?=[\w+]{0,40}[A-Z])[A-Za-z0-9+]{28,}={0,2})/dg,
  /(?<![\d-])(\d{4}[ -]\d{4}[ -]\d{4}[ -]\d{4}|\d{3}-\d{2}-\d{4})(?![\d-])/dg,
  /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\w\s+/=]*)/dg,
];

function findByShape(text: string): Range[] {
  return SHAPES.flatMap((shape) => [...text.matchAll(shape)]).flatMap(({ indices }) =>
    indices?.[1] ? [{ start: indices[1][0], end: indices[1][1] }] : [],
  );
}

import type { Range } from './text';

/** Whatever is said to be one of these is a secret, even a plain word. */
const PASSWORD = String.raw`pass(?:word|phrase|code|wd|wort|ord)|(?<![a-z])pwd?|(?<=[a-z\d]_)(?:pass|secret|token)(?==)|kennwort|wachtwoord|lösenord|adgangskode|salasana|contraseña|mot de passe|senha|hasło|heslo|şifrem?|пароль|密码|密碼|パスワード|비밀번호`;
/** These are secrets when they are given as digits. */
const NUMBER = String.raw`(?<![a-z])pin(?: code| number)?|(?:recovery|backup|access|door|security|2fa) code|ssn|social security(?: number)?|(?:passport|account) number|cvv`;
/** Programmers talk of these all day, so only a value that looks like a secret is one. */
const CREDENTIAL = String.raw`secret|token|credentials?|creds|login|(?<![a-z])(?:pass|key)|(?:api|access|private|licen[cs]e|signing|encryption|admin)key|clave|ключ|токен|密钥`;
const NAME = new RegExp(`(?:(${PASSWORD})|(${NUMBER})|${CREDENTIAL})(?![a-z])`, 'giu');

const IS = String.raw`(?: ?:|['’]s(?= )|,? (?:is|was|it['’]?s|ist|lautet|es|est|é|è|är|er|on|je|это|=)(?: (?:now|still|just|actually|currently|literally))?:?(?= ))`;
const WORD = String.raw` [^\s,;]{1,30}`;
/** From a name to its value: "=", "is", "for the staging box is". */
const PLAIN_LINK = new RegExp(
  String.raw`^(?:["'\x60]?\s{0,3}(?:=>|:=|[:=：]|是|为|は|는|—)|(?: (?:for|of|to|on|at|i|we|für|de|del|du|para|pour|от|для)(?:${WORD}){1,5}?)?${IS})\s{0,3}`,
  'iu',
);
/** "Password hunter2", and "the password hashing algorithm is argon2id": the value has to speak for itself. */
const LOOSE_LINKS = [
  new RegExp(String.raw`^(?:${WORD}){0,6}?(?:${IS}| to(?= ))\s{0,3}`, 'iu'),
  /^(?:,| [-–(]) ?(?!\s|[\w.-]{1,40}=)/,
  /^ /,
];
/** A remark first and the value after it: "the password hasn't changed, it's hunter2". */
const AFTER_A_REMARK = new RegExp(String.raw`^(?:${WORD}){1,8}[,;] it(?:['’]?s| is)(?: still)? `, 'iu');
/** What makes a loose link a plain one. */
const SETS_IT = /(?:--|\b(?:change|set|reset|update)d? (?:\w+ ){1,3})$/i;
const USER_NAME = /^[\w.@-]{1,40}(?: ?\/ ?|:)(?!\/)/;
const VALUE =
  /^(?:"([^"\n]{3,200})"|'([^'\n]{3,200})'|`([^`\n]{3,200})`|((?:(?!;\w+=|&\w+=)[^\s"'`，。、\p{sc=Han}\p{sc=Hiragana}\p{sc=Hangul}]){3,200}))/du;
const VALUE_FIRST =
  /(?<!\S)["'`]?([^\s"'`]{6,200})["'`]? (?:is|as|was) (?:my|the|our|your) (?:\w+ ){0,2}(?:pass(?:word|phrase|code)|api key|token)\b(?! (?:manager|hash|format))/dgi;

/** The values that a text gives for passwords, keys and codes, in prose or in code. */
export function findNamedSecrets(text: string): Range[] {
  const valueFirst = [...text.matchAll(VALUE_FIRST)].flatMap(({ 1: value = '', indices }) =>
    indices?.[1] && looksSecret(value) ? [{ start: indices[1][0], end: indices[1][1] }] : [],
  );
  return [...valueFirst, ...[...text.matchAll(NAME)].flatMap((name) => valuesOf(text, name))];
}

function valuesOf(text: string, { index, 0: name, 1: password, 2: number }: RegExpExecArray): Range[] {
  const afterName = index + name.length;
  const rest = text.slice(afterName, afterName + 400);
  for (const pattern of [PLAIN_LINK, ...LOOSE_LINKS, AFTER_A_REMARK]) {
    const link = pattern.exec(rest)?.[0];
    if (link === undefined) continue;
    const isPlain =
      pattern === PLAIN_LINK ||
      (pattern === AFTER_A_REMARK && /^passphrase/i.test(name)) ||
      (/^ (?:to )?$/.test(link) && SETS_IT.test(text.slice(Math.max(0, index - 40), index)));
    const userName = /^(?:login|cred)/i.test(name) ? (USER_NAME.exec(rest.slice(link.length))?.[0] ?? '') : '';
    const offset = link.length + userName.length;
    const match = VALUE.exec(rest.slice(offset));
    const group = match?.indices?.slice(1).find(Boolean);
    if (!match || !group) continue;
    const isQuoted = match[4] === undefined;
    const whole = match[0].slice(...group);
    let value = isQuoted ? whole : whole.replace(/[.,;:?)\]}]{1,4}$/, '');
    if (/^passphrase/i.test(name) && isPlain && !isQuoted && !REFERENCE.test(whole))
      value = /^[^,.;\n]+/.exec(rest.slice(offset))?.[0] ?? value;

    const isSecret = number
      ? /^[A-Z]{0,3}\d[\dA-Z-]{2,}$/i.test(value)
      : looksSecret(value) || (Boolean(password) && isPlain && value.length >= 4 && (isQuoted || !isRemark(value)));
    const start = afterName + offset + group[0];
    // The first word too, since it may be all of the password, and be repeated elsewhere.
    const found = [
      ...(isSecret && !REFERENCE.test(value) ? [value] : []),
      ...(password && isPlain && !isQuoted ? wordsOfAPassword(rest.slice(offset)) : []),
    ];
    if (found.length > 0) return found.map(({ length }) => ({ start, end: start + length }));
  }
  return [];
}

/** A password of several words: a few that end their clause, and none of which makes a sentence of them. */
function wordsOfAPassword(rest: string): string[] {
  const words = /^\p{Ll}{3,20}(?: [\p{Ll}\d]{1,20}){2,7}(?=[,.;!]?(?:\r?\n|$)|[,.;!] )/u.exec(rest)?.[0];
  const isProse = (word: string): boolean => GRAMMAR.test(word) || PHRASE.test(word);
  return !words || isRemark(words) || words.split(' ').some(isProse) ? [] : [words];
}

/** Words that make a sentence of a list. No wallet's word list has them. */
export const GRAMMAR =
  /^(?:an?|the|in|on|of|to|is|are|was|were|be|by|at|as|it|its|if|or|so|for|from|with|not|no|but|we|i|my|our|your|their|too|do|does|how|why|which|should|would|could|has|words|please)$/i;

/** A variable, a placeholder, a path, an address or a call: it says where the secret is, not what. */
export const REFERENCE =
  /^(?:\$(?:[A-Z_][A-Z\d_]*|[a-zA-Z_]+)$|\$[{(]|[<{[%]|[~.]?\/|\w+:\/\/|[a-zA-Z_.]+[([]|[a-zA-Z_]+(?:\.[a-zA-Z_]+)+$|[A-Z]+(?:_[A-Z]+)+$|[a-zA-Z_]*[pP]ass(?:word|wd)$|\*+$)/;

/** What people say about a password that is not its value, and what code declares it as. */
const REMARK =
  /^(?:[a-z]+(?:ed|ing|ly|ble)|wrong|incorrect[ao]?|invalid[ao]?|valid|empty|blank|null|none|undefined|true|false|string|await|weak|strong|long|short|never|always|also|only|still|just|sent|kept|shown|hidden|read|same|different|plain|plaintext|optional|fine|safe|secure|reset|something|what|when|where|which|that|this|there|their|your|from|with|under|over|less|more|very|good|gone|lost|broken|unknown|about|inside|part|either|neither|like|here|right|hard|easy|text|varchar|\w+n['’]t|falsch|nicht|abgelaufen|faux|trop|errada|muy|demasiado)$/i;

export function isRemark(value: string): boolean {
  // "Correct" alone is a remark, and the start of many a passphrase.
  const [first = '', ...others] = value.split(' ');
  return REMARK.test(first) || (/^correct[ao]?$/i.test(first) && others.length < 3);
}

/** Names of algorithms, standards and variables, versions and measures, which have digits too. */
export const TERM =
  /^(?:(?:sha|md|ed|aes|rsa|rs|hs|es|argon|pbkdf|oauth|base|utf|x|u?int|float|curve|secp|pkcs|tls|https?|python|node|auth|varchar|iso|rfc)[-(]?\d[\w.-]{0,8}|1password|[a-z]+(?:_[a-z]+)+\d?|v?\d+(?:\.\d+)+|\d+-?[a-z]{1,10})$/i;
export const PHRASE = /\b(?:to|of|in|the|and|by|per|out|only|value|driven|based)\b/;

function looksSecret(value: string): boolean {
  if (value.length < 6 || TERM.test(value) || !/\p{L}/u.test(value)) return false;
  return /\d|\w[!@#$%^&*]\w/.test(value) || (/^\w+(?:-\w+){2,}$/.test(value) && !PHRASE.test(value));
}

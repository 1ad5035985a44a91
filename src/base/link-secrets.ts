import { REFERENCE } from './named-secrets';
import type { Range } from './text';

/** With any scheme, or from its host on. The groups are the host and all after it. */
const LINK =
  /(?<![\w./@-])(?:[a-z][a-z\d+.-]{1,20}:\/\/([^\s/?#<>"'`]{0,200})|((?:[a-z\d-]{1,63}\.){1,5}[a-z]{2,12}(?::\d{2,5})?)(?=[/?]))([^\s<>"'`]*)/dgi;
const PARAMETER = /[?&#;]([\w.%[\]-]{1,60})=([^&#]+)/dg;
const SEGMENT = /[^/?#&=]+/g;

/** A parameter with such a name is the credential, whatever the link is for. */
const CREDENTIAL_NAME =
  /(?:token|signature|secret|passcode|credential|ticket|hmac|jwt|otp|oobcode|tempauth|auth_?key|rlkey|(?:^|[_.-])(?:sig|sign|auth|code|key|pin))$/i;
/** Others, such as `sort_key`, may hold a plain word. */
const NEVER_PLAIN = /token|sig|secret/i;
/** What the words beside a link may call it. */
const CALLED =
  /\b(?:(?:reset|magic|log-?in|sign-?in|one[- ]time|single[- ]use|invit(?:e|ation)|(?:pre-?)?signed|verification|secret) (?:link|url)|webhook(?: url)?(?: is|:))/i;
/** What a link does that is good for whoever holds it. */
const PURPOSE =
  /^(?:reset|resetpassword|passwordreset|password|recover|recovery|magic|magiclink|passwordless|login|signin|sso|verify|verification|confirm|confirmation|activate|activation|unlock|invites?|invitations?|join|(?:web|incomingweb)?hooks?|webhookb2|unsubscribe|onetime|otp|secret|token|signed|presigned|redeem|claim)$/;
/** After these comes what a repository or a site publishes. */
const PUBLISHED = /^(?:blob|tree|raw|commits?|compare|pull|issues|releases|actions|wiki|docs?|blog|questions|src)$/;
const CODE_HOST = /(?:^|\.)(?:github|githubusercontent|gitlab|bitbucket|npmjs)\.(?:com|org)$/i;
/** Services whose links are credentials though nothing in them says so. The group is the secret. */
const SERVICES =
  /^(?:discord\.gg\/|discord(?:app)?\.com\/invite\/|t\.me\/(?:\+|joinchat\/)|chat\.whatsapp\.com\/|signal\.group\/#|api\.telegram\.org\/bot|share\.1password\.com\/s#|(?:send|vault)\.bitwarden\.com\/#|pwpush\.com\/p\/|mega\.nz\/(?:file|folder)\/|hc-ping\.com\/)([\w:#/+-]{5,})/di;
const WORDS_AND_NUMBER = /^(?:[a-z]{3,20}-){2,5}\d{2,6}$/;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i;

/** The part of a one-time or signed link that lets its holder in. The rest stays, so that the link can be talked of. */
export function findLinkSecrets(text: string): Range[] {
  return [...text.matchAll(LINK)].flatMap(
    ({ 1: afterScheme, 2: bare = '', 3: written = '', 0: link, index, indices }) => {
      const [host, offset] = [afterScheme ?? bare, indices?.[3]?.[0] ?? 0];
      // The punctuation of the sentence, or of Markdown.
      const rest = (written.split('](')[0] ?? '').replace(/[.,;:!?)\]*]{1,4}$/, '');
      const service = SERVICES.exec(host + rest)?.indices?.[1];
      const end = index + link.length;
      const beside = `${text.slice(Math.max(0, index - 60), index)} ${text.slice(end, end + 40)}`;
      const found = service
        ? [{ start: service[0] - host.length, end: service[1] - host.length }]
        : secretsAfterHost(host, rest, CALLED.test(beside));
      return found.map(({ start, end }) => ({ start: offset + start, end: offset + end }));
    },
  );
}

function secretsAfterHost(host: string, rest: string, isCalledSo: boolean): Range[] {
  const found: Range[] = [];
  const queryAt = rest.search(/[?&]|#[\w.-]{1,60}=|$/);
  let hasPurpose = isCalledSo || namesPurpose(host.split('.').slice(0, -2).join('.'));
  // There, the first two segments are the names of an owner, which has no underscore, and a repository.
  const named = CODE_HOST.test(host) && !/^\/[a-z]+_/.test(rest) ? 2 : 0;
  const segments = [...rest.slice(0, queryAt).matchAll(SEGMENT)].slice(named);
  for (const { 0: segment, index } of segments) {
    if (PUBLISHED.test(segment)) break;
    if (hasPurpose && (isOpaque(segment) || WORDS_AND_NUMBER.test(segment)))
      found.push({ start: index, end: index + segment.length });
    else hasPurpose ||= namesPurpose(segment);
  }
  const parameters = [...rest.matchAll(PARAMETER)];
  hasPurpose ||= parameters.some(({ 2: value = '' }) => PURPOSE.test(value.toLowerCase()));
  for (const { 1: name = '', 2: value = '', indices } of parameters) {
    const isSecret = CREDENTIAL_NAME.test(name)
      ? isOpaque(value) ||
        (/^[\w.~%+/=-]{6,}$/.test(value) &&
          !REFERENCE.test(value) &&
          (/\d/.test(value) || (NEVER_PLAIN.test(name) && value.length >= 10)))
      : hasPurpose && isOpaque(value) && !/^utm_|(?:client|tenant)_?id$/i.test(name);
    if (isSecret && indices?.[2]) found.push({ start: indices[2][0], end: indices[2][1] });
  }
  return found;
}

/** "reset-password" does, and "how-to-reset-a-password" does not. */
function namesPurpose(name: string): boolean {
  const words = name.toLowerCase().split(/[._-]/);
  return words.length <= 3 && [...words, words.join('')].some((word) => PURPOSE.test(word));
}

/** Made by a machine: not words, a number, a version, a placeholder or another address. */
function isOpaque(value: string): boolean {
  if (value.length < 6 || /^(?:[$<{[:]|https?[:%]|\/|%2F)/i.test(value)) return false;
  if (UUID.test(value)) return true;
  return value.split(/[._-]|%[\dA-F]{2}/).some((part) => {
    const digitRuns = part.match(/\d+/g)?.length ?? 0;
    const lowerCaseRuns = part.match(/[a-z]+/g) ?? [];
    if (part.length < 6 || !/[a-z]/i.test(part) || /^v\d+(?:alpha|beta)\d*$/.test(part)) return false;
    if (digitRuns >= 2 || /\d{3}/.test(part) || (part.length >= 20 && lowerCaseRuns.length <= 1)) return true;
    // Words in camel case have longer runs.
    return lowerCaseRuns.length >= 3 && lowerCaseRuns.join('').length / lowerCaseRuns.length < 2.5;
  });
}

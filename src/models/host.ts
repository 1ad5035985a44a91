import type { Destination } from '../base/chat';
import { SunwellError } from '../base/problem';

const DEFAULT_PORT = '11434';

/** Reads an address as people write it for OLLAMA_HOST: the scheme and the port may be left out. */
export function parseHost(setting: string): URL {
  const address = (setting || process.env.OLLAMA_HOST?.trim() || '127.0.0.1').replace(/^:/, '127.0.0.1:');
  const withScheme = address.includes('://') ? address : `http://${address}`;
  const url = URL.canParse(withScheme) ? new URL(withScheme) : undefined;
  if (!url || !['http:', 'https:'].includes(url.protocol)) {
    throw new SunwellError({
      kind: 'input',
      message: `"${address.replace(/(?<=^|\/)[^/]*@/, '')}" is not an address for Ollama. It should look like http://127.0.0.1:11434.`,
      fix: { kind: 'open-settings', label: 'Open Settings' },
    });
  }
  if (url.protocol === 'http:' && !url.port && !/:80(?:\/|$)/.test(address)) url.port = DEFAULT_PORT;
  // A server listens on these; a client cannot connect to them on Windows.
  if (url.hostname === '0.0.0.0' || url.hostname === '[::]') url.hostname = '127.0.0.1';
  return url;
}

export function isLoopback({ hostname }: URL): boolean {
  return hostname === 'localhost' || hostname === '[::1]' || /^127(?:\.\d+){3}$/.test(hostname);
}

/** A cloud model leaves the machine even though it is reached through localhost. */
export function destinationOf(host: URL, model: { name: string; remoteHost?: string }): Destination {
  if (model.remoteHost) return { id: `Ollama cloud at ${model.remoteHost}`, isLocal: false };
  if (/[:-]cloud$/i.test(model.name)) return { id: 'Ollama cloud', isLocal: false };
  return { id: `Ollama at ${host.host}`, isLocal: isLoopback(host) };
}

import { createPrivateKey, createPublicKey, generateKeyPairSync, type KeyObject, sign, verify } from 'node:crypto';
import { join } from 'node:path';
import { derivedId } from '../base/ids';
import { withLock } from '../storage/locks';
import { type Exemplar, exemplarSchema } from './exemplar';

/** The editor's SecretStorage. */
export interface Secrets {
  get(key: string): PromiseLike<string | undefined>;
  store(key: string, value: string): PromiseLike<void>;
}

export interface Witness {
  lct: string;
  publicKey: string;
  privateKey: KeyObject;
}

const KEY_NAME = 'persona.deviceKey';

/** This machine as a witness. Only a host with secrets has one. */
export class Device {
  private known?: Witness;

  constructor(
    private readonly secrets: Secrets,
    private readonly storage: string,
  ) {}

  /** Nothing before the first signature, or once the key is lost. */
  async witness(): Promise<Witness | undefined> {
    if (this.known) return this.known;
    const stored = await this.secrets.get(KEY_NAME);
    return stored ? (this.known = witnessOf(createPrivateKey(stored))) : undefined;
  }

  /** The witness, with a new key if there is none. Under a lock, or two windows would each make one. */
  async signer(): Promise<Witness> {
    return (
      this.known ??
      withLock(join(this.storage, 'device-key'), async () => {
        const existing = await this.witness();
        if (existing) return existing;
        const { privateKey } = generateKeyPairSync('ed25519');
        await this.secrets.store(KEY_NAME, privateKey.export({ type: 'pkcs8', format: 'pem' }).toString());
        return (this.known = witnessOf(privateKey));
      })
    );
  }

  /** The hash of an entry that the audit trail must still hold. Without it, a trail could be cut or written anew. */
  async anchor(entity: string): Promise<string | undefined> {
    return this.secrets.get(`persona.audit.${entity}`);
  }

  async setAnchor(entity: string, hash: string): Promise<void> {
    await this.secrets.store(`persona.audit.${entity}`, hash);
  }
}

function witnessOf(privateKey: KeyObject): Witness {
  const publicKey = createPublicKey(privateKey).export({ type: 'spki', format: 'der' }).toString('base64');
  return { lct: `lct:web4:device:${derivedId(publicKey)}`, publicKey, privateKey };
}

export function signed(exemplar: Exemplar, { lct, privateKey }: Witness): Exemplar {
  const signature = sign(null, Buffer.from(attested(exemplar)), privateKey).toString('base64');
  const { witnesses, signatures } = exemplar;
  return {
    ...exemplar,
    witnesses: [...witnesses, lct],
    signatures: [...signatures, signature],
    is_imported: undefined,
  };
}

/** Stores give the same object while their file is unchanged, so each signature is checked once. */
const verdicts = new WeakMap<Exemplar, Map<string, boolean>>();

export function isSignedBy(exemplar: Exemplar, witness: string, publicKey: string): boolean {
  const signature = exemplar.signatures[exemplar.witnesses.indexOf(witness)];
  if (signature === undefined) return false;
  const known = verdicts.get(exemplar) ?? new Map<string, boolean>();
  const isValid = known.get(publicKey) ?? verifies(attested(exemplar), signature, publicKey);
  verdicts.set(exemplar, known.set(publicKey, isValid));
  return isValid;
}

function verifies(text: string, signature: string, publicKey: string): boolean {
  try {
    const key = { key: Buffer.from(publicKey, 'base64'), type: 'spki', format: 'der' } as const;
    return verify(null, Buffer.from(text), key, Buffer.from(signature, 'base64'));
  } catch {
    // What is on record is not a key.
    return false;
  }
}

const attestedSchema = exemplarSchema.omit({
  witnesses: true,
  signatures: true,
  is_pinned: true,
  is_liked: true,
  is_imported: true,
});

/** What a signature covers. Parsing puts the fields in the schema's order, whatever the file's. */
export function attested(exemplar: Exemplar): string {
  return JSON.stringify(attestedSchema.parse(exemplar));
}

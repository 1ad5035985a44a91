import type { IdentityData } from '../style/identity-store';
import { withoutGlobalFallback } from '../style/style';
import type { Services } from './services';

/** The identity that holds in this workspace under the settings. With `onDamage`, a damaged file counts as absent. */
export async function currentIdentity(services: Services, onDamage?: (error: unknown) => void): Promise<IdentityData> {
  const { identity, sessions } = services.knowledge;
  const data = await identity.read(onDamage);
  return services.settings()['identity.globalFallback']
    ? data
    : withoutGlobalFallback(data, new Set(await sessions.list()));
}

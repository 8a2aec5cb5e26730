/** Every call rejects where there is no keychain. */
export interface Keychain {
  get(name: string): Promise<string | null>;
  set(name: string, secret: string): Promise<void>;
  delete(name: string): Promise<void>;
}

const SERVICE = 'Pleat';

const refuse = (): Promise<never> => Promise.reject(new Error('The keychain is switched off.'));
export const NO_KEYCHAIN: Keychain = { get: refuse, set: refuse, delete: refuse };

/** keytar is loaded on first use, because on Linux merely loading it fails without libsecret. */
export function systemKeychain(): Keychain {
  const keytar = async (): Promise<typeof import('keytar')> => (await import('keytar')).default;
  return {
    get: async (name) => (await keytar()).getPassword(SERVICE, name),
    set: async (name, secret) => (await keytar()).setPassword(SERVICE, name, secret),
    async delete(name) {
      await (await keytar()).deletePassword(SERVICE, name);
    },
  };
}

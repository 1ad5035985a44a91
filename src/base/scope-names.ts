// Apart from the vocabulary, whose schemas would bring zod into the sidebar's bundle and the extension's activation.
export const SCOPE_NAMES = { global: 'everywhere', workspace: 'in this project' } as const;

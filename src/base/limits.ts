export const LIMITS = {
  messageBytes: 256 * 1024,
  factCharacters: 300,
  factsPerScope: 20_000,
  guideCharacters: 500,
  soulBytes: 20 * 1024,
  yamlBytes: 1024 * 1024,
  importBytes: 200 * 1024 * 1024,
  modes: 50,
  identityVersions: 50,
  logDays: 90,
} as const;

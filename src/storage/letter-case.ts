import { z } from 'zod';

/** The schema, taking its keys and fixed words in any letter case. */
export function inAnyCase<T>(schema: z.ZodType<T>): z.ZodType<T> {
  return z.preprocess((value) => respell(value, schema), schema);
}

/** Spells keys and fixed words as the schema does. Free text, and the names in a record, stay as they are. */
export function respell(value: unknown, schema: z.core.$ZodType): unknown {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  if ('innerType' in def) return respell(value, def.innerType);
  if (def.type === 'pipe') return respell(value, def.in);
  if (def.type === 'union') return def.options.reduce(respell, value);
  if (typeof value === 'string') {
    if (def.type === 'enum') return spelling(value, Object.values(def.entries));
    return def.type === 'literal' ? spelling(value, def.values) : value;
  }
  if (Array.isArray(value)) {
    return value.map((item: unknown, index) => {
      const element = def.type === 'tuple' ? (def.items[index] ?? def.rest) : def.type === 'array' && def.element;
      return element ? respell(item, element) : item;
    });
  }
  if (typeof value !== 'object' || value === null) return value;
  if (def.type === 'record')
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, respell(item, def.valueType)]));
  if (def.type !== 'object') return value;
  const names = Object.keys(def.shape);
  return Object.fromEntries(
    Object.entries(value).map(([typed, item]) => {
      const name = spelling(typed, names);
      // With both spellings present, the odd one stays unknown rather than overwriting the other.
      const field = names.includes(name) && (name === typed || !Object.hasOwn(value, name)) && def.shape[name];
      return field ? [name, respell(item, field)] : [typed, item];
    }),
  );
}

function spelling(typed: string, known: readonly unknown[]): string {
  if (known.includes(typed)) return typed;
  const lower = typed.toLowerCase();
  return known.find((word): word is string => typeof word === 'string' && word.toLowerCase() === lower) ?? typed;
}

import { z } from 'zod';
import { asData, type ChatMessage } from '../base/chat';
import type { Answer, LearningModel } from '../models/ports';
import { InvalidAnswer } from './findings';

/** A task taught by examples. Everything before the question is the same each time, so Ollama reads it only once. */
export interface Task<Reply> {
  instruction: string;
  examples: readonly (readonly [question: string, reply: Reply])[];
  schema: z.ZodType<Reply>;
}

export interface Asker {
  /** Rejects when there is no model to be had, so that nothing is needed from Ollama until a question is asked. */
  model(): Promise<LearningModel>;
  signal: AbortSignal;
}

export async function ask<Reply>(
  asker: Asker,
  { instruction, examples, schema }: Task<Reply>,
  question: string,
  maxTokens: number,
): Promise<{ reply: Reply; answer: Answer }> {
  const messages: ChatMessage[] = [
    { role: 'system', content: instruction },
    ...examples.flatMap(([example, reply]): ChatMessage[] => [
      { role: 'user', content: example },
      { role: 'assistant', content: JSON.stringify(reply) },
    ]),
    { role: 'user', content: asData(question) },
  ];
  const model = await asker.model();
  const answer = await model.ask({ messages, maxTokens, format: z.toJSONSchema(schema) }, asker.signal);
  const reply = schema.safeParse(parseJson(answer.text, model.name));
  if (!reply.success) throw new InvalidAnswer(`${model.name} answered in the wrong shape.`);
  return { reply: reply.data, answer };
}

function parseJson(text: string, model: string): unknown {
  if (!text.trim()) throw new InvalidAnswer(`${model} answered with nothing.`);
  try {
    return JSON.parse(text);
  } catch {
    throw new InvalidAnswer(`${model} answered with broken JSON.`);
  }
}

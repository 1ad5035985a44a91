import { MINUTE } from '../base/time';
import type { TelemetryRecord } from './telemetry';

export interface ChatStatistics {
  chats: number;
  turns: number;
  meanMinutes: number;
  /** Shares of turns. */
  thanks: number;
  frustration: number;
  meanRating?: number;
}

export interface Statistics {
  all: ChatStatistics;
  /** The two arms of the experiment. */
  withIdentity: ChatStatistics;
  withoutIdentity: ChatStatistics;
  extraction: { messages: number; facts: number; observations: number; p95Milliseconds: number };
}

/** A chat that is resumed tomorrow did not last all night. */
const LONGEST_PAUSE_MINUTES = 30;

export function summarise(records: readonly TelemetryRecord[]): Statistics {
  const turns = records.filter((record) => record.event === 'turn');
  const arm = (hasIdentity: boolean): ChatStatistics => {
    const chats = new Set(
      turns.filter((turn) => turn.isInExperiment && turn.hasIdentity === hasIdentity).map(({ chat }) => chat),
    );
    return summariseChats(records.filter(({ chat }) => chats.has(chat)));
  };
  const extractions = records.filter((record) => record.event === 'extraction');
  const times = extractions.map(({ milliseconds }) => milliseconds).sort((a, b) => a - b);
  return {
    all: summariseChats(records),
    withIdentity: arm(true),
    withoutIdentity: arm(false),
    extraction: {
      messages: extractions.length,
      facts: sum(extractions.map(({ facts }) => facts)),
      observations: sum(extractions.map(({ observations }) => observations)),
      p95Milliseconds: times[Math.ceil(times.length * 0.95) - 1] ?? 0,
    },
  };
}

function summariseChats(records: readonly TelemetryRecord[]): ChatStatistics {
  const turns = records.filter((record) => record.event === 'turn');
  const spans = new Map<string, { last: number; minutes: number }>();
  for (const { chat, at } of turns) {
    const time = Date.parse(at);
    const { last, minutes } = spans.get(chat) ?? { last: time, minutes: 0 };
    const pause = (time - last) / MINUTE;
    spans.set(chat, { last: time, minutes: minutes + (pause > LONGEST_PAUSE_MINUTES ? 0 : pause) });
  }
  const ratings = records.filter((record) => record.event === 'rating').map(({ rating }) => rating);
  return {
    chats: spans.size,
    turns: turns.length,
    meanMinutes: mean([...spans.values()].map(({ minutes }) => minutes)),
    thanks: mean(turns.map(({ sentiment }) => Number(sentiment > 0))),
    frustration: mean(turns.map(({ sentiment }) => Number(sentiment < 0))),
    meanRating: ratings.length > 0 ? mean(ratings) : undefined,
  };
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

function mean(values: readonly number[]): number {
  return sum(values) / Math.max(1, values.length);
}

"""What each epoch trains on. Each is drawn afresh."""

from collections import Counter
from collections.abc import Container
from dataclasses import replace
from random import Random
from typing import TypeVar

from augment import add_slips, collect_names, respell, vary_messages, vary_pairs
from compose import confine, introduce, is_plain_wish, lend_context, plant, spans_of, unrelated_pairs, vary_secrets
from corpus import Corpus, Message, Pair
from vocabulary import WISH_LABELS

Item = TypeVar("Item")

#: How often an epoch has each message or pair, on average.
EVERYDAY_RATE, WORKING_RATE, PAIR_RATE, STORE_PAIR_RATE = 0.55, 2.0, 0.55, 1.3
#: A real source of this many messages is read once. Others count by the square root of their size.
USUAL_SOURCE = 800
HIGHEST_SOURCE_RATE = 3
PLANTED_WORKING, PLANTED_EVERYDAY, INTRODUCTIONS, CONFINED_WISHES, UNRELATED_PAIRS = 1300, 600, 600, 150, 5500
LONGEST_HOST = 70
CONTEXT_DROP_RATE = 0.35
LENT_CONTEXT_RATE = 0.2
OWN_OPENINGS = frozenset({"i", "i'm", "im", "my", "we", "our", "call"})
SHORT_CLAUSE = 10


def draw_basics(corpus: Corpus, random: Random) -> tuple[list[Message], list[Pair]]:
    """Short everyday messages teach the labels at the least cost, so some epochs have nothing else."""
    return vary_messages(corpus.everyday, random), vary_pairs(corpus.pairs, corpus.everyday, random)


def draw_everything(corpus: Corpus, random: Random) -> tuple[list[Message], list[Pair]]:
    return draw_messages(corpus, random), draw_pairs(corpus, random)


def draw_closing(corpus: Corpus, random: Random) -> tuple[list[Message], list[Pair]]:
    """Real people seldom state a rule, so the model comes to take their way of writing for a sign that they do not."""

    def marked(messages: list[Message], labels: Container[str]) -> list[Message]:
        return [m for m in messages if any(part.tag and part.tag.label in labels for part in m.parts)]

    real = corpus.real + 3 * marked(corpus.real, ["fact"]) + marked(corpus.real, ["maybe"])
    working = corpus.working + 3 * corpus.closing + marked(corpus.working, ["accept"])
    everyday = corpus.everyday + repeat(marked(corpus.everyday, WISH_LABELS), 0.5, random)
    return draw_everything(replace(corpus, everyday=everyday, working=working, real=real), random)


def draw_messages(corpus: Corpus, random: Random) -> list[Message]:
    sizes = Counter(message.voice for message in corpus.real)
    rates = {source: min((USUAL_SOURCE / size) ** 0.5, HIGHEST_SOURCE_RATE) for source, size in sizes.items()}
    real = [copy for message in corpus.real for copy in repeat([message], rates[message.voice], random)]
    written = repeat(corpus.everyday, EVERYDAY_RATE, random) + repeat(corpus.working, WORKING_RATE, random)

    # Guests without a span are planted too, or a change of voice would give a span away.
    hosts = [message for message in real if len(message.words) <= LONGEST_HOST and not spans_of([message])]
    guests = random.choices(corpus.working, k=PLANTED_WORKING) + random.choices(corpus.everyday, k=PLANTED_EVERYDAY)
    planted = [plant(guest, random.choice(hosts), random) for guest in guests]

    clauses = [part for part in spans_of(corpus.everyday + corpus.working) if len(part.words) <= SHORT_CLAUSE]
    facts = [part for part in clauses if part.tag and part.tag.topic and part.words[0].lower() in OWN_OPENINGS]
    wishes = list(filter(is_plain_wish, clauses))
    composed = [introduce(facts, wishes, random) for _ in range(INTRODUCTIONS)]
    composed += [confine(wish, random) for wish in random.choices(wishes, k=CONFINED_WISHES)]

    names = collect_names(corpus.everyday)
    messages = vary_messages(written, random) + [respell(m, names, random) for m in real + planted + composed]
    contexts = [message.context for message in corpus.real + corpus.working if message.context]
    return [vary_context(vary_secrets(message, random), contexts, random) for message in messages]


def vary_context(message: Message, contexts: list[tuple[str, ...]], random: Random) -> Message:
    if message.context:
        return replace(message, context=()) if random.random() < CONTEXT_DROP_RATE else message
    return lend_context(message, contexts, random) if random.random() < LENT_CONTEXT_RATE else message


def draw_pairs(corpus: Corpus, random: Random) -> list[Pair]:
    written = repeat(corpus.pairs, PAIR_RATE, random) + repeat(corpus.store_pairs, STORE_PAIR_RATE, random)
    unrelated = draw_unrelated(corpus, UNRELATED_PAIRS, random)
    slipped = [replace(pair, later=add_slips(pair.later, random)) for pair in unrelated]
    return vary_pairs(written, corpus.everyday, random) + slipped


def draw_unrelated(corpus: Corpus, count: int, random: Random) -> list[Pair]:
    """In a real store, nearly every earlier statement has nothing to do with a new one."""
    facts = [
        part.words for part in spans_of(corpus.working + corpus.real) if part.tag and part.tag.scope == "workspace"
    ]
    stored = facts + [pair.earlier for pair in corpus.store_pairs]
    tasks = [tuple(m.words) for m in corpus.real if len(m.words) <= 2 * SHORT_CLAUSE and not spans_of([m])]
    later = facts + [pair.later for pair in corpus.store_pairs] + random.sample(tasks, len(tasks) // 3)
    return unrelated_pairs(stored, later, count, random)


def repeat(items: list[Item], rate: float, random: Random) -> list[Item]:
    return [item for item in items for _ in range(int(rate + random.random()))]

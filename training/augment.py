"""Varies messages and pairs, so that the model cannot lean on a writer's habits."""

from collections import defaultdict
from dataclasses import replace
from random import Random

from corpus import CLAUSE_PUNCTUATION, Message, Pair, Part, Tag

JOIN_RATE = 0.25
MAX_JOINED_WORDS = 90
JOINTS = ((), (".",), (".",), (",",), ("\n",), (".", "also"), (",", "and"), (".", "btw"), ("-",))
UNPUNCTUATED_RATE = 0.15
ENDING_FLIP_RATE = 0.3
NO_APOSTROPHE_RATE = 0.15
TYPO_RATE = 0.015
WORD_DROP_RATE = 0.02
FILLER_DROP_RATE = 0.06
NAME_SWAP_RATE = 0.4
FILLERS = frozenset({"a", "an", "the", "is", "are", "am", "to", "that", "please", "just", "so"})
# Losing one of these would change the label.
MEANING_WORDS = frozenset({"no", "not", "never", "stop", "too", "less", "more", "without", "if", "dont", "don't"})
EASY_APART_SHARE = 0.15
EASY_SAME_SHARE = 0.03
# Topics that no writer would file one and the same statement under.
TOPIC_FAMILIES = {
    "name": "name", "place": "life", "role": "life", "employer": "life", "pet": "home", "person": "home",
    "editor": "tools", "os": "tools", "shell": "tools", "stack": "tools", "rule": "tools",
}  # fmt: skip

Names = dict[Tag, list[str]]


def vary_messages(messages: list[Message], random: Random) -> list[Message]:
    names = collect_names(messages)
    varied: list[Message] = []
    for message in random.sample(messages, len(messages)):
        if varied and random.random() < JOIN_RATE and can_join(varied[-1], message):
            message = join(varied.pop(), message, random)
        varied.append(message)
    return [respell(message, names, random) for message in varied]


def vary_pairs(pairs: list[Pair], messages: list[Message], random: Random) -> list[Pair]:
    facts = [
        (TOPIC_FAMILIES[part.tag.topic], part.words)
        for message in messages
        for part in message.parts
        if part.tag and part.tag.topic in TOPIC_FAMILIES
    ]
    varied = [
        Pair("same", pair.later, pair.earlier) if pair.verdict == "same" and random.random() < 0.5 else pair
        for pair in pairs
    ]
    for pair in random.sample(pairs, round(len(pairs) * EASY_APART_SHARE)):
        (family, earlier), (other_family, later) = random.sample(facts, 2)
        if family != other_family:
            varied.append(Pair("apart", earlier, later))
        # Words of change say nothing by themselves: what changed must be what the earlier clause is about.
        if pair.verdict == "replaces" and not content_words(earlier) & content_words(pair.earlier + pair.later):
            varied.append(Pair("apart", earlier, pair.later))
    varied += [Pair("same", words, words) for _, words in random.sample(facts, round(len(pairs) * EASY_SAME_SHARE))]
    return [Pair(pair.verdict, add_slips(pair.earlier, random), add_slips(pair.later, random)) for pair in varied]


def content_words(words: tuple[str, ...]) -> set[str]:
    return {word.lower() for word in words if len(word) > 3}


def can_join(first: Message, second: Message) -> bool:
    """A message with a context may mean nothing without it, so it can only come first."""
    is_short = len(first.words) + len(second.words) <= MAX_JOINED_WORDS
    return is_short and first.voice != second.voice and not second.context


def join(first: Message, second: Message, random: Random) -> Message:
    joint = random.choice(JOINTS)
    if first.words[-1] in CLAUSE_PUNCTUATION and joint != ("\n",):
        joint = joint[1:]
    return Message(
        second.voice,
        (*first.parts, Part(joint), *second.parts),
        mode=combine(first.mode, second.mode, "general"),
        mood=combine(first.mood, second.mood, "neutral"),
        context=first.context,
        is_fully_labelled=first.is_fully_labelled and second.is_fully_labelled,
    )


def combine(first: str | None, second: str | None, default: str) -> str | None:
    """The class of two messages together: the one that stands out, or unknown when they disagree."""
    marked = {first, second} - {default, None}
    if marked:
        return marked.pop() if len(marked) == 1 else None
    return default if first == second == default else None


def respell(message: Message, names: Names, random: Random) -> Message:
    is_unpunctuated = random.random() < UNPUNCTUATED_RATE
    drops_apostrophes = random.random() < NO_APOSTROPHE_RATE
    parts = []
    for part in message.parts:
        words = swap_names(part, names, random)
        if is_unpunctuated:
            words = tuple(word for word in words if word not in ".,;!?")
        if drops_apostrophes:
            words = tuple(word.replace("'", "").replace("’", "") or word for word in words)
        if words:
            parts.append(Part(add_slips(words, random), part.tag))
    if parts and random.random() < ENDING_FLIP_RATE:
        last = parts.pop()
        if last.words[-1] not in CLAUSE_PUNCTUATION:
            parts += [last, Part((".",))]
        else:
            parts.append(replace(last, words=last.words[:-1]))
    return replace(message, parts=tuple(part for part in parts if part.words) or message.parts)


def collect_names(messages: list[Message]) -> Names:
    """The capitalised words inside facts, by tag, so that a city is swapped for a city and a tool for a tool."""
    names: Names = defaultdict(list)
    for message in messages:
        for part in message.parts:
            if part.tag and (part.tag.topic or part.tag.label == "language"):
                names[part.tag] += filter(is_name, part.words[1:])
    return dict(names)


def swap_names(part: Part, names: Names, random: Random) -> tuple[str, ...]:
    if part.tag not in names or random.random() >= NAME_SWAP_RATE:
        return part.words
    return (part.words[0], *(random.choice(names[part.tag]) if is_name(word) else word for word in part.words[1:]))


def is_name(word: str) -> bool:
    return len(word) > 2 and word.isalpha() and word[0].isupper() and not word.isupper()


def add_slips(words: tuple[str, ...], random: Random) -> tuple[str, ...]:
    """Drops and mistypes a few words."""
    kept = []
    for word in words:
        drop_rate = FILLER_DROP_RATE if word.lower() in FILLERS else WORD_DROP_RATE
        if word.lower() in MEANING_WORDS:
            kept.append(word)
        elif len(words) < 6 or random.random() >= drop_rate:
            kept.append(mistype(word, random) if len(word) > 3 and random.random() < TYPO_RATE else word)
    return tuple(kept) or words


def mistype(word: str, random: Random) -> str:
    index = random.randrange(1, len(word) - 1)
    first, second = word[index], word[index + 1]
    return word[:index] + random.choice((second + first, second, first + first + second)) + word[index + 2 :]

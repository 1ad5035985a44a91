"""Makes new messages and pairs out of the labelled ones, for what is too rare among them."""

import string
from dataclasses import replace
from random import Random

from augment import combine, content_words
from corpus import CLAUSE_PUNCTUATION, Message, Pair, Part, trim_clause
from vocabulary import WISH_LABELS
from words import split_words

SENTENCE_ENDS = frozenset(".!?\n")
LEAD_INS = ("", "", "", "also", "also,", "btw", "oh and", "one more thing:", "and", "note:", "fyi")
GREETINGS = ("", "", "", "hi,", "Hi!", "hey", "hello.", "hey there,", "good morning!", "ok so", "btw", "thanks!", "fyi")
LIST_JOINTS = (",", ",", "and", ", and", ".", ".", "")
FAREWELLS = ("", "", "", ".", ".", "!", ", thanks", ". nice to meet you")
IN_THIS_PROJECT = ("in this project", "for this project", "in this repo", "in this workspace", "in this codebase")
ALPHABETS = (string.ascii_letters + string.digits, string.digits + "abcdef", string.ascii_lowercase + string.digits)
#: What Sunwell leaves where its patterns have found a secret.
REDACTED = "[secret]"
REDACTED_RATE = 0.25
NEW_SECRET_RATE = 0.4
SHORTEST_CONTEXT = 6


def plant(guest: Message, host: Message, random: Random) -> Message:
    """Puts a written message before, after or between the sentences of a real one."""
    words = [Part((word,)) for word in host.words]
    # After a line break may come something pasted, where the guest would not be the user's own words.
    is_typed = "\n" not in host.words
    between = [index + 1 for index, word in enumerate(host.words) if is_typed and word in SENTENCE_ENDS]
    cut = 0 if guest.context else random.choice([0, len(words), len(words), *between[:2]])
    before, after = words[:cut], words[cut:]
    parts = [*before, *full_stop(before, random), plain(random.choice(LEAD_INS) if before else ""), *guest.parts]
    parts += [*full_stop(parts, random), *after] if after else []
    return Message(
        host.voice,
        tuple(part for part in parts if part.words),
        mode=combine(guest.mode, host.mode, "general"),
        mood=combine(guest.mood, host.mood, "neutral"),
        context=guest.context or host.context,
        is_fully_labelled=guest.is_fully_labelled,
    )


def full_stop(parts: list[Part], random: Random) -> list[Part]:
    words = [word for part in parts for word in part.words]
    return [Part((random.choice("...\n"),))] if words and words[-1] not in CLAUSE_PUNCTUATION else []


def introduce(facts: list[Part], wishes: list[Part], random: Random) -> Message:
    """A list of statements about oneself and wishes, with nothing else but a greeting."""
    # Two statements on one topic would contradict each other.
    stated = {fact.tag: fact for fact in random.sample(facts, random.choice((1, 2, 2, 3)))}
    parts = [plain(random.choice(GREETINGS))]
    for clause in (*stated.values(), *random.sample(wishes, random.choice((0, 0, 1, 1, 2)))):
        parts += [clause, plain(random.choice(LIST_JOINTS))]
    parts[-1] = plain(random.choice(FAREWELLS))
    return Message("composed", tuple(part for part in parts if part.words), "general", None)


def confine(wish: Part, random: Random) -> Message:
    """A wish for one project only, which is still a wish and no rule for its code."""
    phrase = plain(random.choice(IN_THIS_PROJECT)).words
    words = random.choice((phrase + wish.words, (*phrase, ",", *wish.words), wish.words + phrase))
    return Message("composed", (replace(wish, words=words),), "general", None)


def vary_secrets(message: Message, random: Random) -> Message:
    def vary(part: Part) -> Part:
        if not part.tag or part.tag.label != "secret":
            return part
        if random.random() < REDACTED_RATE:
            return plain(REDACTED)
        if len(part.words) == 1 and random.random() < NEW_SECRET_RATE:
            return replace(part, words=("".join(random.choices(random.choice(ALPHABETS), k=random.randint(8, 32))),))
        return part

    return replace(message, parts=tuple(map(vary, message.parts)))


def lend_context(message: Message, contexts: list[tuple[str, ...]], random: Random) -> Message:
    """Without this, having a context would mark a message as real, and so as teaching nothing."""
    context = random.choice(contexts)
    return replace(message, context=context[-random.randint(SHORTEST_CONTEXT, max(len(context), SHORTEST_CONTEXT)) :])


def unrelated_pairs(
    earlier: list[tuple[str, ...]], later: list[tuple[str, ...]], count: int, random: Random
) -> list[Pair]:
    """Two statements drawn at random that share no word are all but always about different things."""
    drawn = ((random.choice(earlier), random.choice(later)) for _ in range(count))
    return [Pair("apart", a, trim_clause(b)) for a, b in drawn if not content_words(a) & content_words(b)]


def spans_of(messages: list[Message]) -> list[Part]:
    return [part for message in messages for part in message.parts if part.tag]


def is_plain_wish(part: Part) -> bool:
    return part.tag is not None and part.tag.label in WISH_LABELS and part.tag.bound_to == "general"


def plain(text: str) -> Part:
    return Part(tuple(split_words(text)))

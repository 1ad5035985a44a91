"""The classes of each head, in the order of its outputs. The first of each is its default."""

TRAIT_VALUES = {
    "length": ("brief", "detailed"),
    "tone": ("casual", "formal"),
    "directness": ("blunt", "gentle"),
    "format": ("code-first", "steps", "bullets", "prose"),
    "depth": ("beginner", "expert"),
    "examples": ("wanted", "unwanted"),
    "emoji": ("wanted", "unwanted"),
    "initiative": ("ask-first", "just-do"),
}
STYLES = tuple(f"{trait}:{value}" for trait, values in TRAIT_VALUES.items() for value in values)
WISH_LABELS = (*STYLES, "language", "wish")
SPAN_LABELS = ("none", "fact", *WISH_LABELS, "retract", "goal", "accept", "maybe", "secret")
SCOPES = ("workspace", "global")
TOPICS = (
    "other", "name", "role", "employer", "place", "editor", "os", "shell", "stack", "likes", "pet", "person", "rule",
    "decision",
)  # fmt: skip
MODES = ("general", "code-review", "brainstorm")
MOODS = ("neutral", "curious", "excited", "grateful", "frustrated", "anxious", "overwhelmed")
VERDICTS = ("apart", "same", "replaces")

WORD_HEADS: dict[str, tuple[str, ...]] = {
    "label": SPAN_LABELS,
    "position": ("inside", "start"),
    "scope": SCOPES,
    "topic": TOPICS,
    "binding": MODES,
}
MESSAGE_HEADS: dict[str, tuple[str, ...]] = {"mode": MODES, "mood": MOODS}
HEADS: dict[str, tuple[str, ...]] = {**WORD_HEADS, **MESSAGE_HEADS, "verdict": VERDICTS}

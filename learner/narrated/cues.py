"""From narrated recordings to demonstrations: each action named, with the object that it is on."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ...capture import Floats, InputError, Recording, Utterance
from .demonstration import Cue, Demonstration
from .excerpts import SLACK_S
from .mentions import Lexicon, Mention, bare_number, strange_noun
from .objects import hand_markers, object_markers, seen_points
from .speech import Phrase, action_names, phrases_in
from .tracks import RATE_HZ
from .words import kind_of

ATTENTION_S = 1.5
"""Where the hand is within about this time of the narration tells which object is meant."""
TOUCH_M = 0.02
LISTED_S = 1.0
"""The time between the cues of "unscrew studs one and two"."""
REPEAT_S = 0.5
"""The same cue again within this time is a repeated caption or word, not another instance."""


@dataclass(frozen=True)
class Vocabulary:
    """What the user has said about the names in a recording and its narration."""

    actions: Mapping[str, str | None] = field(default_factory=dict)
    """Each action's kind of object, if that is known."""
    hand: str | None = None
    objects: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Each object's markers."""
    learnt: Mapping[str, str] = field(default_factory=dict)
    """The actions of an earlier library, each with the kind of object that it was shown on."""


@dataclass(frozen=True, eq=False)
class _Heard:
    recording: Recording
    hand: tuple[str, ...]
    objects: Mapping[str, tuple[str, ...]]
    lexicon: Lexicon
    phrases: list[tuple[Phrase, list[Mention]]]
    chatter: int


def understand(
    sessions: Sequence[tuple[Recording, Sequence[Utterance]]], vocabulary: Vocabulary
) -> list[Demonstration]:
    """A demonstration for each recording and its narration.

    They are read together: "unscrew it" in one takes its kind of object from the others.
    """
    said = (utterance for _, utterances in sessions for utterance in utterances)
    actions = action_names(said, [*vocabulary.learnt, *vocabulary.actions])
    heard = [_hear(*session, actions, vocabulary) for session in sessions]
    kinds: dict[str, Counter[str]] = defaultdict(Counter)
    for phrase, mentions in (pair for session in heard for pair in session.phrases):
        kinds[phrase.action].update(mention.kind for mention in mentions[-1:])
    usual = {action: count.most_common(1)[0][0] for action, count in kinds.items() if count}
    return [
        _demonstration(session, vocabulary, {**vocabulary.learnt, **usual}) for session in heard
    ]


def _hear(
    recording: Recording,
    utterances: Sequence[Utterance],
    actions: Sequence[str],
    vocabulary: Vocabulary,
) -> _Heard:
    points, source = seen_points(recording), recording.source
    hand = hand_markers(points, vocabulary.hand, source)
    objects = object_markers(points, hand, vocabulary.objects, source)
    lexicon = Lexicon(list(objects), source)
    found = [phrases_in(utterance, actions) for utterance in utterances]
    phrases = sorted((phrase for some in found for phrase in some), key=lambda p: p.time)
    if not phrases:
        known = f"of {', '.join(actions)}" if actions else "(give --actions or --scene)"
        raise InputError(f"{source}: its narration names no action {known}")
    for phrase in phrases:
        if not -SLACK_S <= phrase.time <= recording.duration + SLACK_S:
            raise InputError(
                f"{source}: narration at {phrase.time:g} s, {phrase.text!r}: the recording runs "
                f"from 0 to {recording.duration:g} s; --narration-offset shifts the narration"
            )
    mentioned = [(phrase, lexicon.mentions(phrase)) for phrase in phrases]
    return _Heard(recording, hand, objects, lexicon, mentioned, found.count([]))


def _demonstration(
    heard: _Heard, vocabulary: Vocabulary, usual: Mapping[str, str]
) -> Demonstration:
    recording = heard.recording
    meant = list(_meanings(heard, vocabulary, usual))
    targets = {name for *_, mention in meant for name in mention.candidates}
    motion = Demonstration.of(recording, heard.hand, heard.objects, targets)
    cues: list[Cue] = []
    notes = []
    for time, phrase, mention in meant:
        cue = Cue(time, phrase.action, _reached(motion, mention.candidates, time))
        if not (cues and _repeats(cue, cues[-1])):
            cues.append(cue)
        if (noun := strange_noun(phrase.after)) and not heard.lexicon.mentions(phrase):
            place = f"{recording.source}: narration at {phrase.time:g} s"
            notes.append(f"{place}: {noun!r} has no marker; {cue.target} was taken")
    in_order = tuple(sorted(cues, key=lambda cue: cue.time))
    return replace(motion, cues=in_order, chatter=heard.chatter, notes=tuple(notes))


def _meanings(
    heard: _Heard, vocabulary: Vocabulary, usual: Mapping[str, str]
) -> Iterator[tuple[float, Phrase, Mention]]:
    """Each step that is named, with its time."""
    for phrase, mentions in heard.phrases:
        declared = vocabulary.actions.get(phrase.action)
        meant = _meant(phrase, mentions, declared, heard.lexicon) or [
            _implied(phrase, declared or usual.get(phrase.action), heard)
        ]
        for count, mention in enumerate(meant):
            yield phrase.time + count * LISTED_S, phrase, mention


def _meant(
    phrase: Phrase, mentions: list[Mention], declared: str | None, names: Lexicon
) -> list[Mention]:
    """Those of the mentioned objects that the action is on.

    In "hang the tire on the hub" it is the last one, unless the action's kind is declared.
    "Unscrew the nut" then mentions none of them, and is on the stud that the hand goes to.
    """
    if not mentions:
        if not declared and (noun := strange_noun(phrase.after)):
            raise names.error(phrase, f"no object {noun!r}")
        return []
    fitting = [m for m in mentions if m.kind == (declared or mentions[-1].kind).lower()]
    return list(dict.fromkeys(fitting)) or (mentions[-1:] if phrase.arguments else [])


def _implied(phrase: Phrase, kind: str | None, heard: _Heard) -> Mention:
    """What "it" may be: one of the action's kind, or else of any kind that is ever mentioned."""
    if kind:
        return heard.lexicon.named(kind + (bare_number(phrase.after) or ""), phrase)
    kinds = {mention.kind for _, mentions in heard.phrases for mention in mentions}
    if candidates := tuple(name for name in heard.objects if kind_of(name) in kinds):
        return Mention("", candidates)
    raise heard.lexicon.error(phrase, f"it is not said what {phrase.action} is done to")


def _reached(motion: Demonstration, candidates: Sequence[str], time: float) -> str:
    """The candidate at which the hand spends its time around a narration."""
    near = slice(
        motion.frame_at(time - 3 * ATTENTION_S), motion.frame_at(time + 3 * ATTENTION_S) + 1
    )
    attention = np.exp(
        -0.5 * ((np.arange(near.start, near.stop) / RATE_HZ - time) / ATTENTION_S) ** 2
    )

    def closeness(centre: Floats) -> float:
        distance = np.linalg.norm(motion.hand[near] - centre[near], axis=1)
        return float(attention @ (distance + TOUCH_M) ** -4)

    return max(candidates, key=lambda name: closeness(motion.centres[name]))


def _repeats(cue: Cue, last: Cue) -> bool:
    return (cue.action, cue.target) == (
        last.action,
        last.target,
    ) and cue.time - last.time < REPEAT_S

"""Finding the actions in what was said: `Unscrew(stud2)`, or "now I unscrew the second stud"."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ...capture import Utterance
from .words import forms, key_of, words_of

WORDS_PER_S = 2.5
"""The pace of speech, where an utterance has no end time."""
MOST_WORDS_BETWEEN = 4
"""How far apart the words of an action's name may be, as in "pick the red box up"."""

DETERMINERS = frozenset({"the", "a", "an", "this", "that", "these", "those", "my", "each"})
_SUBJECTS = frozenset({"i", "we", "you"})
_NOT_NOW = frozenset(
    {"not", "never", "dont", "cannot", "without", "instead", "already", "still", "keep", "later"}
)
_OTHER_TIME = frozenset({"before", "after", "until", "if"})
_IDIOMS = re.compile(r"\b(hang|hold) on\b(?! (the|to)\b)|\bscrew(ed)? up\b", re.IGNORECASE)
_CALL = re.compile(r"(?<![\w-])([^\W\d][\w-]*)( ?)\(([^()]*)\)")
_SENTENCE = re.compile(r"[^.!?;]+[.!?;]*")
_CLAUSE_END = re.compile(r",|\b(?:but|so|then)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Phrase:
    """An action as it was named. `text` is the whole utterance, for messages."""

    time: float
    action: str
    text: str
    arguments: tuple[str, ...] = ()
    """What stood between the parentheses of `Action(object)`."""
    after: tuple[str, ...] = ()
    """In plain speech, the words from the verb up to the next action."""
    before: tuple[str, ...] = ()
    """The words of the sentence that led up to the verb."""


def action_names(utterances: Iterable[Utterance], given: Iterable[str]) -> list[str]:
    """The names `given`, and those that the narration itself gives as `Action(object)`."""
    calls = (call for utterance in utterances for call in _CALL.finditer(utterance.text))
    called = [call[1].lower() for call in calls if not call[2]]
    return list({key_of(name): name for name in [*called, *given]}.values())


def phrases_in(utterance: Utterance, actions: Collection[str]) -> list[Phrase]:
    """The actions that an utterance says are being done. None: it is chatter."""
    text = utterance.text
    spelt = {key_of(action): action for action in actions}
    calls = [
        Phrase(
            _time_at(utterance, len(words_of(text[: call.start()])) if index else 0),
            spelt[key],
            text,
            arguments=tuple(filter(None, map(str.strip, call[3].split(",")))),
        )
        for index, call in enumerate(_CALL.finditer(text))
        if (key := key_of(call[1])) in spelt
    ]
    return calls or [
        phrase
        for sentence in _SENTENCE.finditer(text)
        if "?" not in sentence[0]
        for phrase in _spoken(utterance, sentence, actions)
    ]


def _time_at(utterance: Utterance, word: int) -> float:
    if utterance.end <= utterance.time:
        return utterance.time + word / WORDS_PER_S
    share = word / max(len(words_of(utterance.text)), 1)
    return utterance.time + share * (utterance.end - utterance.time)


def _spoken(
    utterance: Utterance, sentence: re.Match[str], actions: Collection[str]
) -> Iterator[Phrase]:
    clauses = [words_of(part) for part in _CLAUSE_END.split(_IDIOMS.sub("", sentence[0]))]
    words = tuple(word for clause in clauses for word in clause)
    verbs: list[tuple[int, str | None]] = []
    passed = 0
    for clause in clauses:
        for index, action in _verbs(clause, actions):
            verbs.append((passed + index, action if _is_being_done(clause, index) else None))
        passed += len(clause)
    offset = len(words_of(utterance.text[: sentence.start()]))
    for count, ((index, action), (end, _)) in enumerate(pairwise([*verbs, (len(words), None)])):
        if action is not None:
            time = _time_at(utterance, offset + (index if count else 0))
            before = () if count else words[:index]
            yield Phrase(time, action, utterance.text, after=words[index + 1 : end], before=before)


def _verbs(clause: Sequence[str], actions: Collection[str]) -> Iterator[tuple[int, str]]:
    """Where a clause names an action. Of `pick` and `pick_up`, the longer that fits is meant."""
    names = sorted(((words_of(a), a) for a in actions), key=lambda n: (-len(n[0]), n[1]))
    free = 0
    for index, word in enumerate(clause):
        is_noun = index > 0 and clause[index - 1] in DETERMINERS and not word.endswith("ing")
        if index < free or (is_noun and clause[max(index - 2, 0)] not in _OTHER_TIME):
            continue
        for name, action in names:
            if name and (end := _name_end(clause, index, name)):
                yield index, action
                free = end
                break


def _name_end(clause: Sequence[str], index: int, name: Sequence[str]) -> int | None:
    """Where the words of `name` end, if they start at `index`. Any of them may be inflected."""
    if clause[index] in forms("".join(name)):
        return index + 1
    reach = 1
    for part in name:
        near = range(index, min(index + reach, len(clause)))
        found = next((at for at in near if clause[at] in forms(part)), None)
        if found is None:
            return None
        index, reach = found + 1, MOST_WORDS_BETWEEN + 1
    return index


def _is_being_done(clause: Sequence[str], verb: int) -> bool:
    """False of "don't unscrew", "before I hang it", "still unscrewing" and "I'll hang it later"."""
    start = max((at + 1 for at in range(verb) if clause[at] == "and"), default=0)
    lead = clause[start:verb]
    if "later" in clause[verb:] or any(word in _NOT_NOW or word.endswith("n't") for word in lead):
        return False
    if ("no", "need") in pairwise(lead):
        return False
    rest = [word for word in lead if word.partition("'")[0] not in _SUBJECTS | {"can", "have"}]
    return not (rest and rest[-1] in _OTHER_TIME)

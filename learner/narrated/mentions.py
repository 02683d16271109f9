"""Finding the objects in what was said."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ...capture import InputError
from .speech import DETERMINERS, Phrase
from .words import cardinal, forms, key_of, kind_of, ordinal, words_of

_ADVERBS = frozenset({"back", "top", "middle", "left", "right"})
"""Markers are often called so, but "put it back" does not mention one."""
_ARTICLES = frozenset({"the", "a", "an"})
_FILLERS = frozenset({"number", "no", "and"})


@dataclass(frozen=True)
class Mention:
    """An object or, with several `candidates`, only its kind."""

    kind: str
    candidates: tuple[str, ...]


class Lexicon:
    """The objects of one recording, by the words that may be used for them."""

    def __init__(self, objects: Sequence[str], source: str) -> None:
        self.objects, self._source = tuple(objects), source
        self._by_key = {key_of(name): name for name in reversed(objects)}
        self._kinds: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for name in objects:
            self._kinds[words_of(kind_of(name))].append(name)
        self._longest_first = sorted(filter(None, self._kinds), key=len, reverse=True)

    def named(self, name: str, phrase: Phrase) -> Mention:
        """The object or the kind that is called `name`."""
        if found := name if name in self.objects else self._by_key.get(key_of(name)):
            return Mention(kind_of(found), (found,))
        if members := self._kinds.get(words_of(name)):
            return Mention(kind_of(members[0]), tuple(members))
        raise self.error(phrase, f"no object {name!r}")

    def error(self, phrase: Phrase, cause: str) -> InputError:
        return InputError(
            f"{self._source}: narration at {phrase.time:g} s, {phrase.text!r}: {cause}; "
            f"the objects are {', '.join(self.objects) or 'none'}"
        )

    def mentions(self, phrase: Phrase) -> list[Mention]:
        """The objects that a phrase mentions, in order."""
        if phrase.arguments:
            return [self._argument(argument, phrase) for argument in phrase.arguments]
        return list(self._in(phrase.after, phrase)) or list(self._in(phrase.before, phrase))

    def _argument(self, argument: str, phrase: Phrase) -> Mention:
        words = words_of(argument)
        if len(words) == 2 and key_of(argument) not in self._by_key:
            if number := cardinal(words[1]):
                return self.named(words[0] + number, phrase)
            if number := ordinal(words[0]):
                return self.named(words[1] + number, phrase)
        return self.named(argument, phrase)

    def _in(self, words: Sequence[str], phrase: Phrase) -> Iterator[Mention]:
        index = 0
        while index < len(words):
            kind = self._kind_at(words, index)
            if kind:
                members = self._kinds[kind]
                numbered = any(name[-1].isdecimal() for name in members)
                numbers = _numbers_around(words, index, index + len(kind)) if numbered else []
                for name in [" ".join((*kind, number)) for number in numbers] or [" ".join(kind)]:
                    yield self.named(name, phrase)
            index += len(kind) or 1

    def _kind_at(self, words: Sequence[str], index: int) -> tuple[str, ...]:
        for kind in self._longest_first:
            *head, last = words[index : index + len(kind)]
            is_noun = " ".join(kind) not in _ADVERBS or (index and words[index - 1] in DETERMINERS)
            if tuple(head) == kind[:-1] and last in forms(kind[-1]) and is_noun:
                return kind
        return ()


def _numbers_around(words: Sequence[str], start: int, end: int) -> list[str]:
    """The numbers in "the second stud", "stud number two" or "studs 1 and 2"."""
    leading = [number for word in words[max(start - 2, 0) : start] if (number := ordinal(word))]
    trailing = []
    for word, following in zip(words[end:], [*words[end + 1 :], ""], strict=False):
        if (number := cardinal(word)) and following not in ("more", "by", "at"):
            trailing.append(number)
        elif word not in _FILLERS:
            break
    return leading[-1:] or trailing


def bare_number(words: Sequence[str]) -> str | None:
    """The number in "the second one" or "number two", which leave the kind unsaid."""
    for word, following in zip(words, [*words[1:], ""], strict=False):
        if following == "one" and ordinal(word):
            return ordinal(word)
        if word == "number" and cardinal(following):
            return cardinal(following)
    return None


def strange_noun(words: Sequence[str]) -> str | None:
    """What follows "the" in words that mention no known object, unless it is "the next one"."""
    words = words[1:] if words and words[0] not in _ARTICLES else words
    if len(words) < 2 or words[0] not in _ARTICLES or "one" in words[1:4]:
        return None
    return " ".join(words[1:3])

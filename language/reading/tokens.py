"""Text to lower-case words with their offsets: contractions are written out and typos mended."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Container, Mapping
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from ...runtime.memo import Memo
from .quantities import WORDS

_TOKEN = re.compile(
    r"""(?P<whole>[0-9]{4}-[0-9]{2}-[0-9]{2}\b|[0-9]{1,2}(?:st|nd|rd|th)\b|\b[a-z][0-9]+\b)
    | (?P<thousands>[0-9]{1,9}(?:\.[0-9])?)k\b
    | (?P<number>[0-9]+(?:(?:\ ?:\ ?|[h.])[0-9]{2}(?![0-9])|,[0-9]{3}(?![0-9])|\.[0-9]+)*)
    | (?P<half>[ap]\ ?\.\ ?m\b(?:\.(?!\ ?(?-i:[A-Z])|$))?)
    | (?P<clock>o\W{0,3}clock\b)
    | (?P<title>\b(?:dr|mrs?|ms|prof))\.
    | (?P<word>[^\W\d_]+)(?:\ ?['\u2019\u2018`\u00b4]\ ?(?P<ending>t|s|m|d|ll|re|ve)\b)?
    | [,.;:!?$%\u20ac\u00a3\u2014\u2013\u2026\n] | (?<=\ )-+(?=\ )""",
    re.IGNORECASE | re.VERBOSE,
)
_ENDINGS = {"t": "not", "s": "is", "m": "am", "d": "would", "ll": "will", "re": "are", "ve": "have"}
_BEFORE_NOT = {"can": "can", "won": "will", "shan": "shall", "ain": "is"}
_BEFORE_IS = frozenset(["it", "that", "there", "here", "what", "who", "how", "where", "he", "she", "let", "name"])
_PREDICATE = re.compile(
    r" (?:an?|the|my|no|not|too|all|out|ok|okay|fine|good|great|perfect"
    r"|free|full|gone|taken|yours|\w+(?:ed|ly|ble))\b"
)
"""After these, 's is a verb. Elsewhere it is a possessive, and is dropped."""
_HESITATIONS = frozenset(["um", "umm", "uh", "er", "erm"])
_BEFORE_VALUE = frozenset(["for", "at", "on", "of", "about", "the", "a"])
_SHORT_FORMS = """cant=can not, cannot=can not, wont=will not, dont=do not, doesnt=does not, didnt=did not,
    isnt=is not, arent=are not, wasnt=was not, couldnt=could not, wouldnt=would not, havent=have not, im=i am,
    ive=i have, ill=i will, id=i would, weve=we have, youre=you are, youve=you have, thats=that is, theres=there is,
    whats=what is, its=it is, lets=let us, u=you, ur=your, r=are, ya=you, pls=please, plz=please, thx=thanks,
    thanx=thanks, ty=thanks, ppl=people, tmrw=tomorrow, tmr=tomorrow, okay=ok, k=ok, kk=ok, alright=all right,
    sry=sorry, bout=about, abt=about, gonna=going to, wanna=want to, gimme=give me, nvm=never mind,
    nevermind=never mind, np=no problem, dunno=do not know, idk=i do not know, yeah=yes, yep=yes, yup=yes, yea=yes,
    nope=no, nah=no, naw=no, ofcourse=of course, ofc=of course, gotta=have got to, lemme=let me,
    theyre=they are, hasnt=has not, shouldnt=should not, aint=is not, heres=here is, youll=you will, tho=though,
    tonite=tonight, cuz=because, kinda=kind of, outta=out of, tues=tuesday, weds=wednesday, thur=thursday,
    thurs=thursday, fri=friday, okey=ok, oki=ok, yah=yes, outdoor=outside, outdoors=outside,
    indoor=inside, indoors=inside"""
_SHORT: dict[str, str] = dict(re.findall(r"(\w+)=([\w ]+)", _SHORT_FORMS))


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


FUNCTION_WORDS = word_set(
    """a an the this that these those some any at by in on of for to from with near next about as and or but so if
    then than i me my we us our you your he she him her his it they them their there here is am are was were be been
    do does did have has had can could will would shall should may might must not no yes what which how when where
    who why one too very just also please , . ! ?"""
)


class Token(NamedTuple):
    word: str
    start: int
    end: int


def tokenize(text: str) -> list[Token]:
    tokens = []
    for match in _TOKEN.finditer(text):
        word, span = match[0].lower(), match.span()
        if match["ending"]:
            word, ending = _plain(match["word"]), _ENDINGS.get(match["ending"].lower(), "is")
            if ending == "not":
                word = _BEFORE_NOT.get(word, word.removesuffix("n"))
            if word:
                tokens.append(Token(word, *match.span("word")))
            if ending != "is" or word in _BEFORE_IS or _PREDICATE.match(text, match.end()):
                tokens.append(Token("us" if word == "let" else ending, *match.span("ending")))
        elif match["word"]:
            tokens += _written_out(Token(_plain(word), *span))
        elif match["whole"]:
            tokens.append(Token(word, *span))
        elif match["thousands"]:
            tokens.append(Token(str(round(1000 * float(match["thousands"]))), *span))
        elif match["title"]:
            tokens.append(Token(match["title"].lower(), *span))
        elif match["number"]:
            tokens.append(Token(word.replace(" ", "").replace(",", "").replace("h", ":"), *span))
        elif match["half"] or match["clock"]:
            tokens.append(Token("oclock" if match["clock"] else f"{word[0]}m", *span))
        else:
            tokens.append(Token(word if word in ".!?$%\u20ac\u00a3" else "." if word == "\n" else ",", *span))
    return tokens if _HESITATIONS.isdisjoint(each.word for each in tokens) else _fluent(tokens)


def _fluent(tokens: list[Token]) -> list[Token]:
    """Without "um" and the like, and the commas round them."""
    pauses = {at for at, token in enumerate(tokens) if token.word in _HESITATIONS}
    return [t for at, t in enumerate(tokens) if at not in pauses and not (t.word == "," and pauses & {at - 1, at + 1})]


def _plain(word: str) -> str:
    """In lower case, with no accents."""
    if word.isascii():
        return word.lower()
    return "".join(each for each in unicodedata.normalize("NFKD", word.casefold()) if each.isalpha()) or word


def _written_out(token: Token) -> list[Token]:
    return [token._replace(word=word) for word in _SHORT.get(token.word, token.word).split()]


class Speller:
    """Replaces a word that is not in the dictionary by the commonest of the nearest expected words."""

    def __init__(self, common: Mapping[str, int], values: Collection[str], dictionary: Container[str]) -> None:
        self._values = {*values, *WORDS}
        self._expected = (
            Counter(common)
            + Counter(dict.fromkeys(self._values, 20))
            + Counter(word for word in _SHORT if len(word) > 3)
        )
        self._words = sorted(self._expected)
        self._dictionary = dictionary
        # A value that has lost or doubled a letter may look like another word: "widow" for "window".
        names = [(name, at) for name in sorted(set(values).difference(WORDS)) for at in range(1, len(name))]
        self._slips = {name[:at] + name[at + 1 :]: name for name, at in names if len(name) > 4}
        self._slips |= {name[: at + 1] + name[at:]: name for name, at in names}
        self._mended = Memo(self._mend)

    def mend(self, tokens: list[Token], text: str = "") -> list[Token]:
        """A word with a capital in `text` may be a name, and is only ever mended into a value."""
        mended: list[Token] = []
        for token in tokens:
            value_expected = bool(mended) and mended[-1].word in _BEFORE_VALUE
            word = self._mended[token.word, value_expected]
            is_name = mended and mended[-1].word not in ".!?" and text[token.start : token.end].istitle()
            keeps = word == token.word or (is_name and word not in self._values)
            mended += [token] if keeps else _written_out(token._replace(word=word))
        return mended

    def _mend(self, said: tuple[str, bool]) -> str:
        word, value_expected = said
        if len(word) < 3 or not word.isalpha() or word in self._expected:
            return word
        if word in self._dictionary or (word.removesuffix("s") in self._dictionary and len(word) > 5):
            return self._slips.get(word, word)
        near = process.extract(word, self._words, scorer=OSA.distance, score_cutoff=1 + (len(word) > 5), limit=None)
        if all(distance > 1 for _, distance, _ in near) and (known := self._unslipped(word)):
            return known
        ranked = (
            # Swapped and dropped letters are likelier slips than wrong ones.
            (
                distance,
                not set(word) <= set(other) or (len(word) == len(other) and sorted(word) != sorted(other)),
                other[0] != word[0],
                value_expected and other not in self._values,
                -self._expected[other],
                other,
            )
            for other, distance, _ in near
            if distance == 1 or len(word) > 8 or (other in self._values and len(other) > 6 and other[0] == word[0])
        )
        return min(ranked, default=(word,))[-1]

    def _unslipped(self, word: str) -> str | None:
        """The dictionary's word that gives this one if a letter is doubled, or two are swapped."""
        for at in range(1, len(word) - 1):
            first, second = word[at : at + 2]
            other = word[:at] + (first if first == second else second + first) + word[at + 2 :]
            if other in self._dictionary:
                return other
        return None

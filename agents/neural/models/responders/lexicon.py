"""What `pointer` learns about values from counts in its training dialogues, before any weights."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from pydantic import BaseModel

from .....corpus.datasets.babi_knowledge import Knowledge
from .....domains.record import result_rows
from .talks import Talk
from .terms import NAME, Piece, Term, Terms, pieces, terms_of

_FIXED_COUNT = 10
_ECHOED, _ECHOED_AMONG_VALUES = 0.5, 0.1
"""The least share of a word's uses that repeat the partner, in any place, and in one where known values stand."""
_ALIAS_COUNT, _ALIAS_PRECISION = 5, 0.75
_LEAST_FILLERS = 3
_STATED_COUNT, _STATED_SHARE = 3, 0.9


class Lexicon(BaseModel, frozen=True):
    knowledge: Knowledge
    kinds: list[str]
    numeric: list[str]
    """The attributes whose values are all numbers."""
    fixed: list[str] = []
    """Replies that hold a value only as a part of their wording, such as a list of the price ranges."""
    words: dict[str, Term] = {}
    """Values that the knowledge base lacks, and other words for those that it has."""
    spellings: dict[str, str] = {}
    """How replies write a value, where that differs from the knowledge base."""
    corrections: Knowledge = {}
    """The facts that replies keep stating of a name, where its row lacks them. A row's own facts always win."""

    @cached_property
    def terms(self) -> Terms:
        terms = Terms()
        terms.add_rows(self.knowledge)
        for word, term in self.words.items():
            terms.add(word, term)
        return terms

    @cached_property
    def _fixed(self) -> frozenset[str]:
        return frozenset(self.fixed)

    def with_knowledge(self, knowledge: Knowledge) -> "Lexicon":
        """For another knowledge base. The old one's values are still heard, but none of its facts is kept."""
        rows = {name: {key: row[key] for key in row if key in self.kinds} for name, row in knowledge.items()}
        words = {**{term.value: term for term in terms_of(self.knowledge)}, **self.words}
        return _with(self, knowledge=rows, words=words, corrections={})

    def read(self, text: str, *local: Terms) -> list[Piece]:
        """`local` holds the terms of the dialogue's own results."""
        return pieces(text, () if text in self._fixed else (*local, self.terms))


def placeholder(piece: Piece) -> str:
    """The piece as a token of a sketch: a value gives way to its kind. No text gives such a token."""
    return f"{' ' * piece.text.startswith(' ')}[{piece.term.kind}]" if piece.term else piece.text


def as_number(value: str) -> float | None:
    return float(value) if value.isascii() and value.removeprefix("-").replace(".", "", 1).isdigit() else None


def learn_lexicon(talks: Sequence[Talk], knowledge: Knowledge) -> Lexicon:
    """A side with a goal chooses its values by that goal, so there they stay ordinary words."""
    lines = dict.fromkeys(line for talk in talks for each in talk.exchanges for line in each.results)
    numeric: dict[str, bool] = {}
    for rows in (knowledge, result_rows(lines)):
        for row in rows.values():
            for attribute, value in row.items():
                numeric[attribute] = numeric.get(attribute, True) and as_number(value) is not None
    lexicon = Lexicon(knowledge=knowledge, kinds=[NAME, *numeric], numeric=[key for key in numeric if numeric[key]])
    if any(talk.side.vector for talk in talks):
        return lexicon
    replies = Counter(each.reply for talk in talks for each in talk.exchanges)
    lexicon = _with(lexicon, fixed=_fixed_replies(replies, lexicon), spellings=_spellings(replies, lexicon))
    words = _echoed_values(talks, lexicon)
    lexicon = _with(
        lexicon, words=words, kinds=list(dict.fromkeys([*lexicon.kinds, *(t.kind for t in words.values())]))
    )
    return _with(lexicon, words={**words, **_aliases(talks, lexicon)}, corrections=_corrections(replies, lexicon))


def _with(lexicon: Lexicon, **changes: object) -> Lexicon:
    return Lexicon.model_construct(**{**{name: getattr(lexicon, name) for name in Lexicon.model_fields}, **changes})


def _sketch(reply: Sequence[Piece]) -> tuple[str, ...]:
    return tuple(map(placeholder, reply))


def _fixed_replies(replies: Counter[str], lexicon: Lexicon) -> list[str]:
    """Common replies whose values never vary. What a reply says of a name is never fixed: it comes from the row."""
    wordings = defaultdict[tuple[str, ...], list[str]](list)
    for text in replies:
        reply = lexicon.read(text)
        if (kinds := {piece.term.kind for piece in reply if piece.term}) and NAME not in kinds:
            wordings[_sketch(reply)].append(text)
    return [texts[0] for texts in wordings.values() if len(texts) == 1 and replies[texts[0]] >= _FIXED_COUNT]


def _spellings(replies: Counter[str], lexicon: Lexicon) -> dict[str, str]:
    counts = Counter[tuple[str, str]]()
    for text, times in replies.items():
        for piece in lexicon.read(text):
            if piece.term:
                counts[piece.term.value, piece.text.strip()] += times
    commonest = dict(pair for pair, _ in reversed(counts.most_common()))
    return {value: spelling for value, spelling in commonest.items() if spelling != value}


def _corrections(replies: Counter[str], lexicon: Lexicon) -> Knowledge:
    stated = defaultdict[tuple[str, str], Counter[str]](Counter)
    for text, times in replies.items():
        terms = [piece.term for piece in lexicon.read(text) if piece.term]
        if len(names := {value for value, kind in terms if kind == NAME}) == 1:
            for value, kind in terms:
                stated[min(names), kind][value] += times
    corrections: Knowledge = {}
    for (name, kind), counts in stated.items():
        ((value, count),) = counts.most_common(1)
        lacking = kind != NAME and kind not in lexicon.knowledge.get(name, {})
        if lacking and count >= max(_STATED_COUNT, _STATED_SHARE * counts.total()):
            corrections.setdefault(name, {})[kind] = value
    return corrections


def _replies_in_context(
    talks: Sequence[Talk], lexicon: Lexicon
) -> Iterator[tuple[int, list[Piece], set[str], set[str]]]:
    """Each reply, with its talk's number, the plain words heard before it, and the values met before it."""
    texts = {text for talk in talks for each in talk.exchanges for text in (each.heard, each.reply)}
    read = {text: lexicon.read(text) for text in texts}
    for number, talk in enumerate(talks):
        words, values = set[str](), set[str]()
        for each in talk.exchanges:
            values.update(" ".join(each.results).split())
            words.update(piece.text for piece in read[each.heard] if not piece.term)
            values.update(piece.term.value for piece in read[each.heard] if piece.term)
            yield number, read[each.reply], words, values
            values.update(piece.term.value for piece in read[each.reply] if piece.term)


def _echoed_values(talks: Sequence[Talk], lexicon: Lexicon) -> dict[str, Term]:
    """Words that replies mostly repeat from the partner, in a place where other values stand."""
    said, echoed, sketches = Counter[str](), Counter[str](), dict[tuple[str, ...], list[Piece]]()
    for _, reply, heard, _ in _replies_in_context(talks, lexicon):
        plain = [piece.text for piece in reply if not piece.term]
        said.update(plain)
        echoed.update(heard.intersection(plain))
        sketches.setdefault(_sketch(reply), reply)
    kinds, fillers = dict[tuple[str, ...], str](), defaultdict[tuple[str, ...], dict[str, float]](dict)
    for sketch, reply in sketches.items():
        for at, piece in enumerate(reply):
            frame = (*sketch[:at], "", *sketch[at + 1 :])
            if piece.term:
                kinds.setdefault(frame, piece.term.kind)
            elif (share := echoed[piece.text] / said[piece.text]) >= _ECHOED_AMONG_VALUES:
                fillers[frame][piece.text.strip()] = share
    found = {word: kinds[frame] for frame, words in fillers.items() if frame in kinds for word in words}
    for shares in sorted(fillers.values(), key=len, reverse=True):
        words = [word for word, share in shares.items() if share >= _ECHOED]
        if len(words) >= _LEAST_FILLERS:
            kind = next((found[word] for word in words if word in found), f"value{len(set(found.values())) + 1}")
            found = {**dict.fromkeys(words, kind), **found}
    return {word: Term(word, kind) for word, kind in found.items()}


def _aliases(talks: Sequence[Talk], lexicon: Lexicon) -> dict[str, Term]:
    """Words such as `center`, after which replies mostly name a value, `centre`, that nobody had named."""
    heard_in, followed = defaultdict[str, set[int]](set), defaultdict[tuple[str, Term], set[int]](set)
    unexplained = defaultdict[Term, list[frozenset[str]]](list)
    for number, reply, words, values in _replies_in_context(talks, lexicon):
        for word in words:
            heard_in[word].add(number)
        for term in (piece.term for piece in reply if piece.term):
            for word in words:
                followed[word, term].add(number)
            if term.value not in values:
                unexplained[term].append(frozenset(words))
    aliases: dict[str, Term] = {}
    for term, cases in unexplained.items():
        while True:
            counts = Counter(word for words in cases for word in words if word.strip() not in aliases)
            precise = [word for word in counts if len(followed[word, term]) >= _ALIAS_PRECISION * len(heard_in[word])]
            best = max(sorted(precise), key=counts.__getitem__, default="")
            if counts[best] < _ALIAS_COUNT:
                break
            aliases[best.strip()] = term
            cases = [words for words in cases if best not in words]
    return aliases

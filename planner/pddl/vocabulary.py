"""The names that a PDDL task declares, and the checking of facts, conditions and effects against them."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from ...runtime.errors import ForetalkError, did_you_mean
from .syntax import Block, Item, Word, as_block, as_word, quote

MAX_TYPES = 200

Typed = list[tuple[Word, str]]
"""Names, each with its type."""

Scope = dict[str, tuple[Word, str]]
"""Each variable in scope, with the unique name that it goes by and its type."""

_CONNECTIVES = ("and", "or", "not", "imply", "forall", "exists")
_NUMERIC = ("<", ">", "<=", ">=", "increase", "decrease", "assign", "scale-up", "scale-down")


class Effect(NamedTuple):
    """For all `variables`, when all `conditions` hold, `literal` becomes true."""

    variables: Typed
    conditions: list[Block]
    literal: Block


def numeric_fluents(item: Item) -> ForetalkError:
    return item.place.error(
        f"{quote(item)}: numeric fluents are not supported. The only numbers are action costs, "
        "(increase (total-cost) N); write amounts as objects with an ordering predicate"
    )


def atoms(condition: Block) -> Iterator[Block]:
    """Every fact that a checked condition tests."""
    if condition.head in _CONNECTIVES:
        for part in condition[2 if condition.head in ("forall", "exists") else 1 :]:
            yield from atoms(as_block(part, "a condition"))
    else:
        yield condition


class Vocabulary:
    def __init__(self) -> None:
        self.parents: dict[str, list[str]] = {"object": []}
        self.objects: dict[str, str] = {}
        self.spellings: dict[str, str] = {}
        """Each object's name as it was first declared, capitals included."""
        self.predicates: dict[str, Typed] = {}
        self.functions: dict[str, Typed] = {}
        self._members: dict[str, list[str]] = {}
        self._overlaps: dict[tuple[str, str], bool] = {}
        self._serial = itertools.count()

    def ancestors(self, kind: str) -> set[str]:
        """A type, with every type above it."""
        found, pending = {"object"}, [kind]
        while pending:
            if (each := pending.pop()) not in found:
                found.add(each)
                pending += self.parents[each]
        return found

    def members(self, kind: str) -> list[str]:
        """The objects of a type, in the order of their declaration."""
        if kind not in self._members:
            below = {each for each in set(self.objects.values()) if kind in self.ancestors(each)}
            self._members[kind] = [name for name, each in self.objects.items() if each in below]
        return self._members[kind]

    def declare_types(self, items: list[Item]) -> None:
        for name, parent in _groups(items):
            above = as_word(parent, "one parent type") if parent is not None else "object"
            if "number" in (name, above):
                raise name.place.error("'number' is reserved and cannot be a type; choose another name")
            self.parents.setdefault(above, [])
            self.parents.setdefault(name, [])
            _limit_types(self.parents, name)
            if name == above == "object":
                continue
            if name in self.ancestors(above):
                raise name.place.error(f"type '{name}' would be its own parent, through '{above}'")
            self.parents[name].append(above)

    def declare_objects(self, items: list[Item]) -> None:
        for name, kind in self.typed(items, variables=False):
            self.spellings.setdefault(name, name.spelling)
            if self.objects.setdefault(name, kind) != kind:
                raise name.place.error(f"object '{name}' is declared twice, as {self.objects[name]} and as {kind}")

    def declare(self, table: dict[str, Typed], item: Item, what: str) -> None:
        """Add a predicate or a function."""
        block = as_block(item, f"a {what}")
        if not block.head or block.head in (*_CONNECTIVES, "when", "=") or set(block.head) & set("@$?"):
            raise block.place.error(f"{quote(block)} does not start with a usable {what} name")
        if block.head in table:
            raise block.place.error(f"{what} '{block.head}' is declared twice")
        table[block.head] = self.typed(block[1:], variables=True)

    def typed(self, items: list[Item], *, variables: bool) -> Typed:
        """Read a list such as `?a ?b - day ?c`."""
        result: Typed = []
        for name, kind in _groups(items):
            if variables and (not name.startswith("?") or name == "?"):
                raise name.place.error(f"expected a variable such as '?{name.lstrip('?') or 'x'}', found '{name}'")
            if not variables and name.startswith(("?", ":")):
                raise name.place.error(f"expected an object's name, found '{name}'")
            result.append((name, "object" if kind is None else self._type(kind)))
        return result

    def _type(self, item: Item) -> str:
        if isinstance(item, Word):
            if item not in self.parents:
                raise item.place.error(f"unknown type '{item}'{did_you_mean(item, self.parents)}")
            return item
        if item.head != "either" or len(item) < 2:
            raise item.place.error(f"expected a type, found {quote(item)}")
        union = str(item)
        if union not in self.parents:
            kinds = [self._type(each) for each in item[1:]]
            if "object" in kinds:
                return "object"
            self.parents[union] = []
            _limit_types(self.parents, item)
            for kind in kinds:
                self.parents[kind].append(union)
        return union

    def parameters(self, item: Item) -> Typed:
        """A bracketed list of distinct variables."""
        typed = self.typed(as_block(item, "a list of variables"), variables=True)
        seen: set[str] = set()
        for name, _ in typed:
            if name in seen:
                raise name.place.error(f"variable '{name}' is declared twice")
            seen.add(name)
        return typed

    def _quantify(self, item: Item, scope: Scope) -> tuple[Typed, Scope]:
        """Quantified variables get unique names, so that none can capture another when effects are flattened."""
        fresh = {name: (Word(f"{name};{next(self._serial)}", name.place), kind) for name, kind in self.parameters(item)}
        return list(fresh.values()), {**scope, **fresh}

    def atom(self, item: Item, scope: Scope, *, function: bool = False) -> Block:
        """A predicate (or function) with its arguments."""
        table, what = (self.functions, "function") if function else (self.predicates, "predicate")
        block = as_block(item, "a fact")
        if not block.head:
            raise block.place.error(f"expected a {what}'s name first in {quote(block)}; is an 'and' missing?")
        name = as_word(block[0], "a name")
        if name not in table:
            if name in _NUMERIC or name in self.functions:
                raise numeric_fluents(block)
            if name in (*_CONNECTIVES, "when", "="):
                raise name.place.error(f"'{name}' cannot stand here: expected a single fact, found {quote(block)}")
            known = [*table, *_CONNECTIVES, "when"] if any(isinstance(each, Block) for each in block) else table
            raise name.place.error(f"unknown {what} '{name}'{did_you_mean(name, known)}")
        if len(block) - 1 != len(table[name]):
            raise block.place.error(
                f"'{name}' takes {len(table[name])} argument(s), but {quote(block)} gives {len(block) - 1}"
            )
        arguments = (
            self._term(each, kind, name, scope) for each, (_, kind) in zip(block[1:], table[name], strict=True)
        )
        return Block([name, *arguments], block.place)

    def _term(self, item: Item, expected: str, owner: str, scope: Scope) -> Word:
        term = as_word(item, f"an argument of '{owner}'")
        if term in scope:
            word, kind = scope[term]
            if (kind, expected) not in self._overlaps:
                self._overlaps[kind, expected] = any({kind, expected} <= self.ancestors(each) for each in self.parents)
            fits = self._overlaps[kind, expected]
        elif term in self.objects:
            word, kind = term, self.objects[term]
            fits = kind == expected or expected in self.ancestors(kind)
        elif term.startswith("?"):
            raise term.place.error(f"undeclared variable '{term}'{did_you_mean(term, scope)}")
        else:
            raise term.place.error(f"unknown object '{term}'{did_you_mean(term, [*scope, *self.objects])}")
        if not fits:
            raise term.place.error(f"'{term}' has type {kind}, but '{owner}' expects {expected} there")
        return word

    def condition(self, item: Item, scope: Scope) -> Block:
        block = as_block(item, "a condition")
        head, place = block.head, block.place
        if not block:
            return Block([Word("and", place)], place)
        if head in ("and", "or", "not", "imply"):
            _expect_parts(block, {"not": 1, "imply": 2}.get(head))
            return Block([block[0], *(self.condition(part, scope) for part in block[1:])], place)
        if head in ("forall", "exists"):
            _expect_parts(block, 2)
            variables, inner = self._quantify(block[1], scope)
            body = self.condition(block[2], inner)
            declared = [word for name, kind in variables for word in (name, Word("-", place), Word(kind, place))]
            return Block([block[0], Block(declared, place), body], place) if variables else body
        if head == "=":
            if any(isinstance(part, Block) for part in block):
                raise numeric_fluents(block)
            _expect_parts(block, 2)
            return Block([block[0], *(self._term(part, "object", "=", scope) for part in block[1:])], place)
        if head == "preference":
            raise place.error("preferences are not supported; rank goals under 'goals' in dialogue.yaml")
        return self.atom(block, scope)

    def effects(self, item: Item, scope: Scope, costs: list[Item] | None) -> Iterator[Effect]:
        """The literals of an effect. Cost terms go to `costs`, which is None where they may not stand."""
        block = as_block(item, "an effect")
        if block.head == "and" or not block:
            for part in block[1:]:
                yield from self.effects(part, scope, costs)
        elif block.head == "forall":
            _expect_parts(block, 2)
            variables, inner = self._quantify(block[1], scope)
            for effect in self.effects(block[2], inner, None):
                yield effect._replace(variables=variables + effect.variables)
        elif block.head == "when":
            _expect_parts(block, 2)
            condition = self.condition(block[1], scope)
            for effect in self.effects(block[2], scope, None):
                yield effect._replace(conditions=[condition, *effect.conditions])
        elif block.head == "increase" and len(block) == 3 and block[1] == ["total-cost"]:
            if costs is None:
                raise block.place.error("a cost inside 'when' or 'forall' is not supported; split the action in two")
            term = block[2]
            if isinstance(term, Block) and term.head in ("total-cost", "+", "-", "*", "/"):
                raise numeric_fluents(term)
            costs.append(self.atom(term, scope, function=True) if isinstance(term, Block) else term)
        elif block.head == "not":
            _expect_parts(block, 1)
            yield Effect([], [], Block([block[0], self.atom(block[1], scope)], block.place))
        else:
            yield Effect([], [], self.atom(block, scope))


def _limit_types(types: dict[str, list[str]], newest: Item) -> None:
    if len(types) > MAX_TYPES:
        raise newest.place.past_limit(f"type {quote(newest)} is past the limit of {MAX_TYPES} types")


def _expect_parts(block: Block, count: int | None) -> None:
    if count is not None and len(block) - 1 != count:
        raise block.place.error(f"'{block.head}' takes {count} part(s), but {quote(block)} has {len(block) - 1}")


def _groups(items: list[Item]) -> Iterator[tuple[Word, Item | None]]:
    """Each name of a typed list, with the item after its dash."""
    names: list[Word] = []
    rest = iter(items)
    for item in rest:
        word = as_word(item, "a name")
        if not word.startswith("-"):
            names.append(word)
            continue
        kind = next(rest, None) if word == "-" else Word(word[1:], word.place)
        if kind is None:
            raise word.place.error("a type is missing after '-'")
        yield from ((name, kind) for name in names)
        names = []
    yield from ((name, None) for name in names)

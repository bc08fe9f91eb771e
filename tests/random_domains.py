"""Random small domains, and the rules of a dialogue written as directly as possible.

The reference works on the formulas as generated and tries every value of the private facts. It shares nothing with
Foretalk, so it checks parsing and grounding too.
"""

import heapq
import itertools
import random
from functools import cache

ITEMS = ("x", "y")
PUBLIC = [("p",), ("q",), ("r", "?"), ("deal",)]
PRIVATE = ([("a",), ("aa", "?")], [("b",), ("bb", "?")])


def text(formula):
    return formula if isinstance(formula, str) else f"({' '.join(map(text, formula))})"


def ground(patterns):
    return [(name, *args) for name, *slots in patterns for args in itertools.product(ITEMS, repeat=len(slots))]


class RandomDomain:
    def __init__(self, seed, strips=False, history=False):
        """With `strips`, only what pyperplan can be given: no derived predicates, conditional effects or costs.

        With `history`, acts also set, clear and are barred by facts that nothing else tests.
        """
        self.rng = rng = random.Random(seed)
        self.strips = strips
        self.costs = not strips and rng.random() < 0.5
        self.rules = {}
        public, own = list(PUBLIC), [list(each) for each in PRIVATE]
        if not strips:
            self.rules["d"] = ("or", self.formula(public, ["?v"], 2), ("and", ("d", "x"), self.literal(public, ["?v"])))
            public.append(("d", "?"))
            self.rules["da"] = ("or", self.formula(public + own[0], ["?v"], 2), ("and", ("da", "y"), ("aa", "?v")))
            own[0].append(("da", "?"))
        self.actions = {}
        for role in (0, 1):
            for number in range(rng.randint(3, 4)):
                scope = ["?v"] * rng.randint(0, 1)
                precondition = ("and", self.formula(public + own[role] * 2, scope, 2), self.literal(public, scope))
                precondition = precondition[: rng.randint(2, 3)]
                effects = [self.effect(public, scope) for _ in range(rng.randint(1, 3))]
                effects += [("deal",), ("over",)][: rng.choice((0, 0, 0, 1, 2))]
                if history:
                    precondition = ("and", precondition, ("or", ("not", ("h", rng.choice(ITEMS))), (rng.choice("pq"),)))
                    effects.append(self.literal([("h", "?")], scope))
                self.actions[f"act{role}{number}"] = (role, scope, precondition, effects, rng.randint(0, 3))
            self.actions[f"stop{role}"] = (role, [], self.literal(public, []) if role else ("and",), [("over",)], 2)
        self.ladders = [
            [
                ("and", ("deal",), ("over",), self.formula(public + own[role], [], 1)),
                self.formula(public, [], 1),
                ("over",),
            ]
            for role in (0, 1)
        ]
        self.initial = frozenset(fact for fact in ground(PUBLIC[:3]) if rng.random() < 0.5)
        self.common = frozenset(fact for each in PRIVATE for fact in ground(each) if rng.random() < 0.08)
        self.holds = cache(self._holds)

    def literal(self, patterns, scope):
        name, *slots = self.rng.choice(patterns)
        atom = (name, *(self.rng.choice([*scope, *scope, *ITEMS]) for _ in slots))
        return atom if self.rng.random() < 0.6 else ("not", atom)

    def formula(self, patterns, scope, depth):
        kind = self.rng.choice(["literal", "and", "or", "or", "not", "imply", "forall", "exists", "="])
        if depth == 0 or kind == "literal":
            return self.literal(patterns, scope)
        if kind == "=":
            return ("or", ("=", self.rng.choice([*scope, "x"]), "y"), self.literal(patterns, scope))
        if kind in ("forall", "exists"):  # The name may hide a parameter.
            variable = self.rng.choice(["?v", "?w"])
            return (kind, (variable, "-", "item"), self.formula(patterns, [*scope, variable], depth - 1))
        return (kind, *(self.formula(patterns, scope, depth - 1) for _ in range(1 if kind == "not" else 2)))

    def effect(self, public, scope, depth=2):
        kind = self.rng.choice(["literal", "literal", "forall", "and", "literal" if self.strips else "when"])
        if depth == 0 or kind == "literal":
            return self.literal(PUBLIC, scope)
        if kind == "forall":
            return (kind, ("?w", "-", "item"), self.effect(public, [*scope, "?w"], depth - 1))
        first = self.formula(public, scope, 1) if kind == "when" else self.effect(public, scope, depth - 1)
        return (kind, first, self.effect(public, scope, depth - 1))

    def files(self):
        patterns = [*PUBLIC, ("over",), ("h", "?"), *PRIVATE[0], *PRIVATE[1], *((name, "?") for name in self.rules)]
        parts = [("domain", "random"), (":types", "item"), (":constants", *ITEMS, "-", "item")]
        parts.append((":predicates", *((name, "?v - item" if slots else "") for name, *slots in patterns)))
        parts += [(":derived", (name, "?v - item"), body) for name, body in self.rules.items()]
        for name, (_, scope, precondition, effects, cost) in self.actions.items():
            effect = ("and", *effects, ("increase", ("total-cost",), str(cost)) if self.costs else "")
            parameters = tuple(f"{each} - item" for each in scope)
            parts.append((":action", name, ":parameters", parameters, ":precondition", precondition, ":effect", effect))
        start = (":init", *sorted(self.initial | self.common))
        metric = "(:metric minimize (total-cost))" if self.costs else ""
        lines = ["ends-when: (over)", "roles:"]
        for role in (0, 1):
            lines += [
                f"  role{role}:",
                "    private:",
                *(f"      {each[0]}: {{chance: 0.5}}" for each in PRIVATE[role]),
            ]
            lines += ["    goals:", *(f"      - {text(goal)}" for goal in self.ladders[role]), "    says:"]
            for name, (speaker, scope, *_) in self.actions.items():
                lines += [f'      {name}: "{name}{" {v}" * len(scope)}{{.|!}}"'] * (speaker == role)
        return {
            "domain.pddl": text(("define", *parts)),
            "problem.pddl": text(("define", "(problem p) (:domain random)", start, "(:goal (deal))", metric)),
            "dialogue.yaml": "\n".join(lines),
        }

    def _holds(self, formula, facts, binding=(), deriving=frozenset()):
        head, *parts = formula
        values = dict(binding)

        def inner(part, *more):
            return self.holds(part, facts, (*binding, *more), deriving)

        if head in ("and", "or"):
            return (all if head == "and" else any)(map(inner, parts))
        if head in ("not", "imply"):
            return not inner(parts[0]) or (head == "imply" and inner(parts[1]))
        if head in ("forall", "exists"):
            return (all if head == "forall" else any)(inner(parts[1], (parts[0][0], item)) for item in ITEMS)
        fact = (head, *(values.get(part, part) for part in parts))
        if head in self.rules:
            return fact not in deriving and self.holds(self.rules[head], facts, (("?v", fact[1]),), deriving | {fact})
        return fact[1] == fact[2] if head == "=" else fact in facts

    def changes(self, effect, state, binding):
        head, *parts = effect
        if head == "and":
            return [change for part in parts for change in self.changes(part, state, binding)]
        if head == "forall":
            return [change for item in ITEMS for change in self.changes(parts[1], state, (*binding, ("?w", item)))]
        if head == "when":
            return self.changes(parts[1], state, binding) if self.holds(parts[0], state, binding) else []
        atom = parts[0] if head == "not" else effect
        return [(tuple(dict(binding).get(part, part) for part in atom), head != "not")]

    def apply(self, act, state):
        changes = self.changes(("and", *self.actions[act[0]][3]), state, tuple(zip(["?v"], act[1:], strict=False)))
        return state - {fact for fact, _ in changes} | {fact for fact, value in changes if value}

    def worlds_allowing(self, act, state, worlds):
        binding = tuple(zip(["?v"], act[1:], strict=False))
        return [world for world in worlds if self.holds(self.actions[act[0]][2], state | world, binding)]

    def moves(self, state, speaker, worlds):
        """`worlds[role]` lists the sets of that role's private facts that the planner thinks possible."""
        acts = ground([(name, *scope) for name, (role, scope, *_) in self.actions.items() if role == speaker])
        return [] if ("over",) in state else [act for act in acts if self.worlds_allowing(act, state, worlds[speaker])]

    def cheapest(self, act, state, speaker, worlds, goal):
        """(cost, free acts) of the cheapest plan that begins with `act`, or None."""
        queue, done = [((0, 0), 0, act, state, speaker)], set()
        order = itertools.count(1)
        arrived = []
        while queue or arrived:
            while queue:
                (cost, free), _, step, before, who = queue.pop()
                price = self.actions[step[0]][4] if self.costs else 1
                heapq.heappush(
                    arrived, ((cost + price, free + (not price)), next(order), self.apply(step, before), 1 - who)
                )
            total, _, here, who = heapq.heappop(arrived)
            if self.holds(goal, here | worlds[speaker][0]):
                return total
            if (here, who) not in done:
                done.add((here, who))
                queue += [(total, 0, step, here, who) for step in self.moves(here, who, worlds)]
        return None

    def best_acts(self, scenario, said):
        """The acts among which the seed may choose, after the acts `said`."""
        state, history = self.initial, []
        believed = []
        for patterns in PRIVATE:
            facts = ground(patterns)
            subsets = itertools.chain(*(itertools.combinations(facts, size) for size in range(len(facts) + 1)))
            believed.append([frozenset(each) for each in subsets if self.common & set(facts) <= set(each)])
        for position, act in enumerate(said):
            role = position % 2
            fitting = self.worlds_allowing(act, state, believed[role])
            true, maybe = frozenset.intersection(*fitting), frozenset.union(*fitting)
            believed[role] = [world for world in believed[role] if true <= world <= maybe]
            history.append((state, act))
            state = self.apply(act, state)

        speaker = len(said) % 2
        believed[speaker] = [scenario & set(ground(PRIVATE[speaker]))]
        allowed = self.moves(state, speaker, believed)
        for openings in ([act for act in allowed if (state, act) not in history], allowed):
            for goal in self.ladders[speaker]:
                costs = {act: cost for act in openings if (cost := self.cheapest(act, state, speaker, believed, goal))}
                if costs:
                    best = {act for act, cost in costs.items() if cost == min(costs.values())}
                    return best - set(said) or best
        return set()

    def feasible(self, scenario):
        worlds = [[scenario], [scenario]]
        goal = ("and", ("deal",), ("over",))
        return any(self.cheapest(act, self.initial, 0, worlds, goal) for act in self.moves(self.initial, 0, worlds))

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
    def __init__(self, seed, strips=False, history=False, keeps=False, flags=False):
        """With `strips`, only what pyperplan can be given: no derived predicates, conditional effects or costs.

        With `history`, acts also set, clear and are barred by facts that nothing else tests.
        With `flags`, those facts are never cleared, and some acts and goals need them.
        With `keeps`, some actions keep the floor, for any action or for a few.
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
        tested = [("h", "?")]
        if flags and not strips:
            self.rules["dh"] = (
                rng.choice(["and", "or"]),
                self.literal(tested, ["?v"]),
                self.formula(public + tested, ["?v"], 1),
            )
            tested = [("dh", "?"), *tested]
        self.actions = {}
        for role in (0, 1):
            for number in range(rng.randint(3, 4)):
                scope = ["?v"] * rng.randint(0, 1)
                precondition = ("and", self.formula(public + own[role] * 2, scope, 2), self.literal(public, scope))
                precondition = precondition[: rng.randint(2, 3)]
                effects = [self.effect(public, scope) for _ in range(rng.randint(1, 3))]
                effects += [("deal",), ("over",)][: rng.choice((0, 0, 0, 1, 2))]
                if flags:
                    precondition = (
                        "and",
                        precondition,
                        ("or", self.literal(tested, scope), self.literal(own[role], scope)),
                    )
                    effects += [("h", rng.choice([*scope, *ITEMS]))] * rng.randint(0, 1)
                if history:
                    precondition = ("and", precondition, ("or", ("not", ("h", rng.choice(ITEMS))), (rng.choice("pq"),)))
                    effects.append(self.literal([("h", "?")], scope))
                self.actions[f"act{role}{number}"] = (role, scope, precondition, effects, rng.randint(0, 3))
            self.actions[f"stop{role}"] = (role, [], self.literal(public, []) if role else ("and",), [("over",)], 2)
        self.ladders = [
            [
                ("and", ("deal",), ("over",), self.formula(public + own[role], [], 1)),
                self.formula(public + tested * flags, [], 1),
                ("over",),
            ]
            for role in (0, 1)
        ]
        self.initial = frozenset(fact for fact in ground(PUBLIC[:3]) if rng.random() < 0.5)
        self.common = frozenset(fact for each in PRIVATE for fact in ground(each) if rng.random() < 0.08)
        self.keeps = {}
        for name, (role, *_) in self.actions.items() if keeps else ():
            if rng.random() < 0.6:
                own = [each for each, (speaker, *_) in self.actions.items() if speaker == role]
                self.keeps[name] = rng.choice([own, rng.sample(own, 2)])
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
            keeps = (
                f"{name}: [{', '.join(then)}]" for name, then in self.keeps.items() if self.actions[name][0] == role
            )
            lines += [f"    keeps-floor: {{{', '.join(keeps)}}}"] * bool(self.keeps)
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

    def steps(self, state, floor, worlds):
        """Each act that may be said, with whether the turn goes on after it.

        A floor is the speaker with the actions that its turn is limited to, or with None at the turn's start.
        `worlds[role]` lists the sets of that role's private facts that the planner thinks possible.
        """
        speaker, names = floor
        own = [(name, *scope) for name, (role, scope, *_) in self.actions.items() if role == speaker]
        acts = [act for act in ground(own) if ("over",) not in state and (names is None or act[0] in names)]
        acts = [act for act in acts if self.worlds_allowing(act, state, worlds[speaker])]
        keeping = [act for act in acts if act[0] in self.keeps and ("over",) not in self.apply(act, state)]
        return [(act, False) for act in acts] + [(act, True) for act in keeping]

    def floor_after(self, step, floor):
        act, goes_on = step
        return (floor[0], frozenset(self.keeps[act[0]])) if goes_on else (1 - floor[0], None)

    def cheapest(self, step, state, floor, worlds, goal):
        """(cost, free acts) of the cheapest plan that begins with `step`, or None."""
        queue, done, speaker = [((0, 0), step, state, floor)], set(), floor[0]
        order = itertools.count(1)
        arrived = []
        while queue or arrived:
            while queue:
                (cost, free), step, before, floor = queue.pop()
                price = self.actions[step[0][0]][4] if self.costs else 1
                total = (cost + price + step[1], free + (not price))
                heapq.heappush(
                    arrived, (total, next(order), self.apply(step[0], before), self.floor_after(step, floor))
                )
            total, _, here, floor = heapq.heappop(arrived)
            if floor[1] is None and self.holds(goal, here | worlds[speaker][0]):
                return total
            if (here, floor) not in done:
                done.add((here, floor))
                queue += [(total, step, here, floor) for step in self.steps(here, floor, worlds)]
        return None

    def best_steps(self, scenario, said):
        """The steps among which the seed may choose, after the steps `said`."""
        state, floor, history = self.initial, (0, None), []
        believed = []
        for patterns in PRIVATE:
            facts = ground(patterns)
            subsets = itertools.chain(*(itertools.combinations(facts, size) for size in range(len(facts) + 1)))
            believed.append([frozenset(each) for each in subsets if self.common & set(facts) <= set(each)])
        for step in said:
            act, role = step[0], floor[0]
            fitting = self.worlds_allowing(act, state, believed[role])
            true, maybe = frozenset.intersection(*fitting), frozenset.union(*fitting)
            believed[role] = [world for world in believed[role] if true <= world <= maybe]
            history.append((state, floor, act))
            state, floor = self.apply(act, state), self.floor_after(step, floor)

        speaker = floor[0]
        believed[speaker] = [scenario & set(ground(PRIVATE[speaker]))]
        allowed = self.steps(state, floor, believed)
        for openings in ([step for step in allowed if (state, floor, step[0]) not in history], allowed):
            for goal in self.ladders[speaker]:
                costs = {step: cost for step in openings if (cost := self.cheapest(step, state, floor, believed, goal))}
                if costs:
                    best = {step for step, cost in costs.items() if cost == min(costs.values())}
                    return {step for step in best if step[0] not in dict(said)} or best
        return set()

    def feasible(self, scenario):
        worlds, start = [[scenario], [scenario]], (self.initial, (0, None))
        goal = ("and", ("deal",), ("over",))
        return any(self.cheapest(step, *start, worlds, goal) for step in self.steps(*start, worlds))

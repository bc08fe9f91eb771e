"""Small dialogues in the dialog bAbI format, about a domain that the published tasks do not have."""

import random

COLOURS = ("red", "blue", "green", "white")
TOWNS = ("oslo", "lima", "cairo")
KNOWLEDGE = {
    f"inn_{colour}_{town}_{letter}": {"R_colour": colour, "R_town": town, "R_fax": f"fax_{colour}{town}{letter}"}
    for colour in COLOURS
    for town in TOWNS
    for letter in "abc"
}


def knowledge_text(separator=" "):
    return "".join(
        f"1 {name} {key}{separator}{value}\n" for name, row in KNOWLEDGE.items() for key, value in row.items()
    )


def dialogue_text(rng):
    """The system offers the inns by their stars, which change from one dialogue to the next."""
    colour, town = rng.choice(COLOURS), rng.choice(TOWNS)
    lines = ["<SILENCE>\tGood day .", f"a {colour} inn please\tWhich town?", f"in {town}\tapi_call {colour} {town}"]
    names = [name for name in KNOWLEDGE if f"_{colour}_{town}_" in name]
    stars = dict(zip(names, rng.sample(range(1, 9), len(names)), strict=True))
    for name in names:
        lines += [f"{name} {key} {value}" for key, value in {**KNOWLEDGE[name], "R_stars": stars[name]}.items()]
    offered = sorted(names, key=stars.get, reverse=True)[: rng.randint(1, 2)]
    for heard, name in zip(("<SILENCE>", "another one"), offered, strict=False):
        lines.append(f"{heard}\tTry {name} in {town}")
    lines += [f"its fax\tThat is {KNOWLEDGE[offered[-1]]['R_fax']}", "bye\t you are welcome"]
    return "".join(f"{number} {line}\n" for number, line in enumerate(lines, 1))


def write_task(folder):
    """Gives the training file, which has `dev`, `tst` and `kb` files beside it."""
    rng = random.Random(0)
    for split, count in (("trn", 60), ("dev", 6), ("tst", 10)):
        (folder / f"inns-{split}.txt").write_text("\n".join(dialogue_text(rng) for _ in range(count)))
    (folder / "inns-kb.txt").write_text(knowledge_text())
    return folder / "inns-trn.txt"

"""A domain whose wording holds all that file formats trip over."""

import json

from samples import FILES, write_domain

OFFERS = [
    'He said "go", so: {d}?\nIt\'s [really](fine) \\{ok\\}',
    "=SUM(A1) café 🚗 on {d}; a|b\tc",
    "/restart $\\{HOME\\} \\u0041, {d}\r\n\n'ere 👩\u200d👩\u200d👧",
]
TAKES = ['-Sí, "{d}" \\{slot\\} $\\{HOME\\} 🎉', "@you [yes]\n\n{d}, C:\\users"]


def write_awkward(folder):
    roles = {
        "driver": {
            "private": {"drives": {"pick": [1, 3]}},
            "says": {"offer": OFFERS, "leave": ["+Then I cannot help.\u2028Adiós"]},
        },
        "rider": {"private": {"needs": {"chance": 0.4}}, "says": {"take": TAKES, "pass": ["'=No, not on {d}."]}},
    }
    words = {"mon": ["Möndag"], "tue": ["[Tuesday]"], "wed": ["Wed. 🐪"], "thu": ["the 4th", "$4"]}
    dialogue = json.dumps({"ends-when": "(over)", "roles": roles, "words": words}, ensure_ascii=False)
    return write_domain(folder, {**FILES, "dialogue.yaml": dialogue.replace("\u2028", r"\u2028")})

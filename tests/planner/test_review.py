"""How the planner judges each reply at one point of a dialogue."""

from samples import lift

from foretalk.domains.view import Goal, Turn, View
from foretalk.planner import Act


def reviewed(domain, role, vector, *said):
    history = tuple(Turn(domain.roles[position % 2], "", act) for position, act in enumerate(said))
    view = View(role, "", Goal((), vector, str), history, (), 0, tuple)
    return {" ".join(map(str, option.acts)): option.fault for option in domain.policy().review(view)}


def test_each_reply_gets_its_fault():
    assert reviewed(lift(), "driver", (1, 1, 1, 0), Act("offer", "wed"), Act("pass", "wed")) == {
        "(offer mon)": None,
        "(offer tue)": None,
        "(offer thu)": "violation",
        "(leave)": "concession",
        "(offer wed)": "waste",
    }


def test_a_best_turn_may_have_several_moves():
    domain = lift(
        ("(and (offered ?d) (needs ?d))", "(and (offered ?d) (needs ?d) (thanked))"),
        (
            "(settled) (over))\n  (:action offer",
            "(settled) (over) (thanked))\n  (:action thank :effect (thanked))\n  (:action offer",
        ),
        ("    says:\n      take", "    keeps-floor: [thank]\n    says:\n      thank: Thanks.\n      take"),
    )
    assert reviewed(domain, "rider", (1, 0, 0, 0), Act("offer", "mon")) == {
        "(thank) (take mon)": None,
        "(pass mon)": "violation",
    }


def test_there_is_nothing_to_judge_when_the_move_is_the_partners():
    assert reviewed(lift(), "rider", (1, 0, 0, 0)) == {}

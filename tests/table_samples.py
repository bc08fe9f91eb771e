"""A domain with tables that is written unlike `booking`: a public table, history flags, constants and points."""

from samples import domain_of

DOMAIN = """\
(define (domain stay)
  (:requirements :adl :derived-predicates)
  (:types hotel area rate night)
  (:constants the-grand - hotel)
  (:predicates (in ?h - hotel ?a - area) (costs ?h - hotel ?r - rate) (parking ?h - hotel) (shut ?h - hotel ?n - night)
    (within ?r ?q - rate) (wants ?a - area) (budget ?r - rate) (drives) (needs ?n - night) (room ?h - hotel ?n - night)
    (start) (asked ?a - area ?n - night) (offered ?h - hotel) (rejected ?h - hotel) (paid ?r - rate) (settled) (over)
    (usable ?h - hotel ?n - night))
  (:derived (usable ?h - hotel ?n - night) (and (room ?h ?n) (not (shut ?h ?n))))
  (:action ask :parameters (?a - area ?n - night)
    :precondition (and (start) (wants ?a) (needs ?n)) :effect (and (not (start)) (asked ?a ?n)))
  (:action offer :parameters (?h - hotel ?a - area ?n - night)
    :precondition (and (asked ?a ?n) (in ?h ?a) (usable ?h ?n) (not (rejected ?h))
                       (forall (?g - hotel) (not (offered ?g))))
    :effect (offered ?h))
  (:action full :parameters (?a - area ?n - night)
    :precondition (and (asked ?a ?n) (forall (?h - hotel) (imply (and (in ?h ?a) (not (rejected ?h)))
                                                                 (not (usable ?h ?n)))))
    :effect (over))
  (:action refer :precondition (and (not (start)) (not (offered the-grand))) :effect (over))
  (:action take :parameters (?h - hotel ?r - rate)
    :precondition (and (offered ?h) (costs ?h ?r) (imply (drives) (parking ?h))
                       (exists (?q - rate) (and (budget ?q) (within ?r ?q))))
    :effect (and (paid ?r) (settled) (over)))
  (:action reject :parameters (?h - hotel)
    :precondition (offered ?h) :effect (and (not (offered ?h)) (rejected ?h))))
"""
PROBLEM = "(define (problem town) (:domain stay) (:init (start)) (:goal (settled)))"
DIALOGUE = """\
ends-when: (over)
tables:
  hotel: {file: hotels.csv, facts: {in: area, costs: rate, parking: parking}}
  closures: {file: closures.json, facts: {shut: [hotel, night]}}
scales:
  rate: {values: $60 to $120 by 20, facts: {within: at-most}}
  night: 2027-06-01 to 2027-06-30
shortlists: {hotel: 3, night: 2}
roles:
  guest:
    private:
      wants: {pick: 1}
      budget: {pick: 1}
      drives: {chance: 0.3}
      needs: {pick: 1, weights: {"saturday, sunday": 3}}
    points: {"(and (paid ?r) (budget ?q))": "?q - ?r"}
    says:
      ask: "A room in the {a} for {n}, please."
      take: "I'll take {h} at {r}."
      reject: "Not {h}."
  agent:
    private:
      room: {chance: 0.4}
    points:
      (paid ?r): 0.1 * ?r + 2
    says:
      offer: "I have {h}, at {h.rate}."
      full: "There is nothing else in the {a}."
      refer: "Please try the tourist office."
"""
AREAS = ("north", "south", "east", "old town")
HOTELS = "Name,Area,Rate,Parking\nThe Grand,north,120,yes\n" + "".join(
    f"Hôtel {number},{AREAS[number % 4]},${60 + 20 * (number // 3 % 4)},{'yes' if number % 3 else 'no'}\n"
    for number in range(1, 24)
)
CLOSURES = '[{"hotel": "Hôtel 1", "night": "2027-06-05"}, {"hotel": "the grand", "night": "2027-06-06"}]'
FILES = {
    "domain.pddl": DOMAIN,
    "problem.pddl": PROBLEM,
    "dialogue.yaml": DIALOGUE,
    "hotels.csv": HOTELS,
    "closures.json": CLOSURES,
}


def stay(*edits, **replaced):
    """With each (old, new) applied to the one file that holds `old`. `hotels=` replaces that table."""
    files = FILES | {f"{name}.csv": text for name, text in replaced.items()}
    for old, new in edits:
        (name,) = [name for name, text in files.items() if old in text]
        files[name] = files[name].replace(old, new)
    return domain_of(files)

# yaml-language-server: $schema=dialogue.schema.json
about: Two friends choose what to cook for dinner.

# Where this PDDL condition holds, nobody speaks again.
ends-when: (over)

# Exactly two roles. The first speaks first, and then they take turns.
roles:
  cook:
    about: You are making dinner for a friend.
    private:
      # Draw facts with {chance: p}, {pick: k}, {pick: [low, high]} or {one-of: [[curry, soup], [pasta]]}.
      # Make some likelier with, say, {pick: 2, weights: {curry: 3}}.
      can-cook: {pick: [2, 3]}
    # The private facts in plain words, for a person or a language model in this role.
    meanings:
      can-cook: "You can cook {d}."
    # What the role is after, best first. These two are also the default.
    goals:
      - (and (agreed) (over))
      - (over)
    # {d} stands for the parameter ?d, {a|b} is a choice, and {a|} is optional. Put templates in quotes.
    says:
      suggest:
        - "{How|What} about {d}{ tonight|}?"
        - "I could make {d}{, if you like|}."
      give-up:
        - "{I'm out of ideas|That's all I can cook}. Let's eat out."
  guest:
    about: A friend is making dinner for you.
    private:
      likes: {chance: 0.4}
    meanings:
      likes: "You like {d}."
    says:
      accept:
        - "{Yes, please|Lovely}! I'd love {d}."
        - "That sounds {great|delicious}."
      refuse:
        - "{Sorry, |}I don't {really |}like {d}."

# Objects can also come from a spreadsheet in this folder, or from a scale. See docs/tables.md.
# tables: {dish: dishes.csv}
# scales: {time: 18:00 to 21:00 by 30}

# The ways to say each object. Without an entry, an object is said by its name.
words:
  curry: [curry, a curry]
  pasta: [pasta, spaghetti]

ends-when: (over)
roles:
  host:
    private: {host-free: {pick: [2, 6]}, bookable: {pick: [1, 3]}, needs: {pick: 1}}
    says:
      propose: ["Can we meet on {d} at {h} in {r}, for {l}?", "How about {l} in {r}, {d} at {h}?"]
      postpone: Let's try again next week.
  guest:
    private: {guest-free: {chance: 0.4}, can-reach: {chance: 0.7}}
    says:
      accept: ["That works.", "Fine, see you in {r}."]
      busy: ["I'm busy on {d} at {h}.", "I can't make that time."]
      too-far: ["I can't get to {r}.", "That room is too far."]

"""The general moves that a clause can make in any negotiation, and the kinds of thing that a word can be."""

from enum import Enum


class Move(str, Enum):
    YES = "yes"
    """Accepting: "that works", "I'll take it"."""
    OK = "ok"
    """A yes only if nothing else is said: "okay", "great", "of course"."""
    DONE = "done"
    """Reporting that it has been done: "you're booked"."""
    HAVE = "have"
    """Saying that something is to be had: "7 is free"."""
    NO = "no"
    LACK = "lack"
    """A no that may be about something else: "they don't have live music"."""
    SORRY = "sorry"
    PROPOSE = "propose"
    """Asking for something or offering it."""
    CHANGE = "change"
    """Proposing it in place of something else: "make it 8"."""
    INSIST = "insist"
    CONDITION = "condition"
    ALTERNATIVES = "alternatives"
    """Asking what else there is."""
    MORE = "more"
    """Handing the word over: "anything else?", "what do you think?"."""
    QUESTION = "question"
    REQUEST = "request"
    """Asking for what the speaker needs in order to go on: "may I have your name?"."""
    CHECK = "check"
    """Asking to confirm or repeat."""
    STALL = "stall"
    GREET = "greet"
    THANK = "thank"
    BYE = "bye"
    LEAVE = "leave"
    """Giving up."""
    FILLER = "filler"
    """Forms of address, and words such as "well" or "if possible"."""
    CHAT = "chat"
    INFORM = "inform"


MOVES = tuple(Move)
COURTESIES = (Move.GREET, Move.THANK, Move.BYE, Move.FILLER, Move.MORE)
"""They can be added to any turn, and it means the same."""

TAGS = ("word", "time", "money", "people", "other", "name")
"""What a word is. The four in the middle are for numbers that do not say so themselves."""

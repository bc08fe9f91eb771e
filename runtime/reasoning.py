"""Taking a model's reasoning out of its answer. It often holds what the model must keep to itself."""

import re

_WORD = r"(?:\w+:)?(?:think(?:ing)?|thoughts?|reason(?:ing)?|analysis|reflection|scratch_?pad|inner_monologue)"
_OPENS = re.compile(
    rf"[<\[\u25c1]\|?{_WORD}\|?[>\]\u25b7]|<\|(?:begin_of|start)_{_WORD}\|>|<\|channel\|?>|```{_WORD}|\A\s*(?-i:analysis(?=[A-Z]))",
    re.IGNORECASE,
)
_CLOSES = re.compile(
    rf"[<\[\u25c1]\|?/{_WORD}\|?[>\]\u25b7]|<\|end(?:_of)?_{_WORD}\|>|<channel\|>|```{_WORD}[^`]*```"
    r"|<\|channel\|>\s*final[^<]*<\|message\|>|assistantfinal",
    re.IGNORECASE,
)
_WRAPPING = re.compile(r"<\|\w+\|>|</?(?:answer|response)>", re.IGNORECASE)


def without_reasoning(text: str) -> str:
    """What follows the last end of reasoning, up to any new beginning of it.

    A chat template may open the reasoning itself, and the token limit may leave it open.
    """
    return _WRAPPING.sub("", _OPENS.split(_CLOSES.split(text)[-1], maxsplit=1)[0]).strip()

"""From what `--nlu` takes to a reader of free text."""

from ..domains import Domain
from ..language import Understanding
from ..runtime.errors import ForetalkError


def load_understanding(spec: Understanding | str | None, domain: Domain) -> Understanding | None:
    """From what `--nlu` takes, or an object. None stands for the built-in reader."""
    if spec is None or (isinstance(spec, str) and spec.lower() == "builtin"):
        return None
    if isinstance(spec, str) and spec.lower().startswith("rasa:"):
        from .rasa.understanding import RasaUnderstanding

        return RasaUnderstanding(domain, spec[len("rasa:") :])
    if isinstance(spec, str) and spec.lower().startswith("llm:"):
        from ..language.chat_reading import ChatUnderstanding
        from .llm import LLMAgent

        agent = LLMAgent.from_spec(f"llm:{spec[len('llm:') :]}", domain)
        fields = {"temperature": 0} if agent.info["temperature"] is None else {}
        return ChatUnderstanding(domain, agent.client, agent.name, fields)
    if isinstance(spec, str):  # It is not quoted, since it may hold a password.
        raise ForetalkError("the understanding is builtin, llm:MODEL@URL or rasa:URL")
    return spec

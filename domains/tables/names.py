"""The PDDL names of rows, cells and columns."""

import re
import unicodedata


def object_name(text: str) -> str:
    """`Café Léon's Bar` gives `café-léons-bar`. Letter case, spacing and the encoding of accents do not count."""
    text = unicodedata.normalize("NFKC", text).lower()
    text = re.sub(r"[-\s_/]+", "-", re.sub(r"['\u2019]", "", text))
    kept = (char if unicodedata.category(char)[0] in "LMN" or char in "&+:$£€%" else "-" for char in text)
    name = text if text.replace("-", "").isalnum() else re.sub("-+", "-", "".join(kept))
    return name.strip("-:")

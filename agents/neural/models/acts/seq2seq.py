"""`seq2seq` for a corpus with acts."""

from ..seq2seq_settings import Seq2SeqPlay, Seq2SeqSettings
from .model import ActModel


class ActSeq2Seq(ActModel[Seq2SeqSettings]):
    settings_type = Seq2SeqSettings
    play_type = Seq2SeqPlay

"""Fine-tune a small chat model to play both roles of a domain, on a CPU. It needs `pip install trl`.

python examples/finetune/sft.py restaurant tuned
transformers serve tuned --port 8000 &
foretalk selfplay restaurant --agent 'llm:tuned@http://localhost:8000/v1#prompt=examples/finetune/prompt.txt'
"""

import argparse
import tempfile
from pathlib import Path

from datasets import Dataset, load_dataset
from transformers import AutoTokenizer
from trl import SFTConfig, SFTTrainer

from foretalk import corpus
from foretalk.domains import load_task

PROMPT = Path(__file__).with_name("prompt.txt")
"""A tuned model needs no list of moves, and a short prompt trains several times faster."""

CPU = {
    "bf16": False,
    "activation_checkpointing": False,
    "model_init_kwargs": {"dtype": "float32"},
    "save_strategy": "no",
    "report_to": "none",
    "logging_steps": 1,
}
"""TRL's defaults are for a GPU."""

TEMPLATE = (
    "{% for message in messages %}<|im_start|>{{ message.role }}\n"
    "{% if message.role == 'assistant' %}{% generation %}{{ message.content }}<|im_end|>{% endgeneration %}"
    "{% else %}{{ message.content }}<|im_end|>{% endif %}{{ '\\n' }}{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)
"""ChatML with the assistant's turns marked, so that the loss is on them alone."""


def chats(domain: str, dialogues: int, folder: Path) -> Dataset:
    """Each role's chats, from the training part of a corpus. Its test part holds other scenarios to play."""
    corpus.generate(domain, folder / "corpus.jsonl", dialogues, split="90/0/10", force=True)
    with tempfile.TemporaryDirectory() as scratch:
        files = {role: f"{scratch}/{number}.jsonl" for number, role in enumerate(load_task(domain).roles)}
        for role, file in files.items():
            corpus.export(folder / "corpus.train.jsonl", "messages", file, role=role, prompt=PROMPT)
        return load_dataset("json", data_files=list(files.values()), split="train", keep_in_memory=True)


def parse_arguments(description: str, *more: str) -> argparse.Namespace:
    """The command line that the three examples share. It makes the output folder."""
    parser = argparse.ArgumentParser(description=description)
    for name in ("domain", *more):
        parser.add_argument(name)
    parser.add_argument("output", type=Path)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--dialogues", type=int, default=2000)
    parser.add_argument("--steps", type=int, default=300)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    arguments.output.mkdir(exist_ok=True)
    return arguments


def main() -> None:
    arguments = parse_arguments("Fine-tune a small chat model on a domain.")
    tokenizer = AutoTokenizer.from_pretrained(arguments.model)
    tokenizer.chat_template = TEMPLATE
    config = SFTConfig(
        output_dir=str(arguments.output),
        max_steps=arguments.steps,
        per_device_train_batch_size=1,  # No padding, which on a CPU costs as much as text.
        gradient_accumulation_steps=4,
        learning_rate=4e-4,
        warmup_steps=10,
        assistant_only_loss=True,
        max_length=2048,
        seed=arguments.seed,
        **CPU,
    )
    data = chats(arguments.domain, arguments.dialogues, arguments.output)
    trainer = SFTTrainer(arguments.model, config, train_dataset=data, processing_class=tokenizer)
    body = trainer.model.model
    for part in (body.embed_tokens, *body.layers[: len(body.layers) // 3]):  # These stay as they are, to save time.
        part.requires_grad_(False)
    trainer.train()
    trainer.model.config.use_cache = True
    trainer.save_model()


if __name__ == "__main__":
    main()

"""Teach a chat model to prefer the planner's replies to faulty ones. It needs `pip install trl`.

python examples/finetune/dpo.py haggle buyer preferring --model tuned
"""

from datasets import load_dataset
from sft import CPU, PROMPT, parse_arguments
from trl import DPOConfig, DPOTrainer

from foretalk import corpus

arguments = parse_arguments("Train a chat model on preference pairs.", "role")
talk, pairs = arguments.output / "corpus.jsonl", arguments.output / "pairs.jsonl"
corpus.generate(arguments.domain, talk, arguments.dialogues, force=True)
corpus.export(talk, "preferences", pairs, role=arguments.role, prompt=PROMPT, force=True)

config = DPOConfig(
    str(arguments.output), max_steps=arguments.steps, per_device_train_batch_size=2, seed=arguments.seed, **CPU
)
trainer = DPOTrainer(arguments.model, args=config, train_dataset=load_dataset("json", data_files=str(pairs))["train"])
trainer.train()
trainer.save_model()

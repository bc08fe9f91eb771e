"""Train a chat model on the referee's reward, against the planner. It needs `pip install trl`.

python examples/finetune/grpo.py haggle buyer rewarded --model tuned
"""

from sft import CPU, PROMPT, parse_arguments
from trl import GRPOConfig, GRPOTrainer

from foretalk.agents.training.trl import GRPOEnv

arguments = parse_arguments("Train a chat model against the referee.", "role")
env = GRPOEnv(arguments.domain, arguments.role, prompt=PROMPT, max_turns=16)
config = GRPOConfig(
    str(arguments.output),
    max_steps=arguments.steps,
    per_device_train_batch_size=4,
    num_generations=4,
    max_completion_length=32,
    seed=arguments.seed,
    **CPU,
)
trainer = GRPOTrainer(arguments.model, env.reward, config, env.dataset(arguments.dialogues), rollout_func=env.rollout)
trainer.train()
trainer.save_model()

"""The planner for bargains. It plays many dialogues in step: the last axis of most arrays is the dialogue.

No sum's order depends on how many dialogues there are, so each one comes out the same in any batch.
"""

"""Cheapest plans: for a batch of dialogues at once, and for classical tasks."""

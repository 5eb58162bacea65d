"""The search, rollouts and resignations."""

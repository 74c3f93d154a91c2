"""The planner and the verifier. If either fails, that costs its check and never the reply."""

"""Where a model looks: heat maps, their tests, and their overlap with hand-lens features."""

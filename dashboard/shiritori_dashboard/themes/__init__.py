"""The home's own themes, and the optional LLM that drafts their words."""

"""How a call reaches a person who has no page open: the contact and the notifier."""

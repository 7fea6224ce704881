"""The contact and the notices. Each is driven by a process of its own."""

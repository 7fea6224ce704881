"""Internal. The caregivers' dashboard."""

"""What a hub and its tables agree on: invitations, messages and the MQTT connection."""

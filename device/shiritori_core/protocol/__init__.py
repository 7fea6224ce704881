"""What tables and the dashboard say to each other, over loopback or MQTT."""

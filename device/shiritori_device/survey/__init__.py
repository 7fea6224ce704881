"""What a maintainer needs to know of a device that is far away, and nothing about its people."""

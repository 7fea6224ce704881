"""What a sentence means, learned from the lines in `provisioning/training/meaning/`."""

"""One resident's export and erasure, and how long records are kept."""

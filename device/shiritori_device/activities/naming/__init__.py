"""言葉の練習: graded cues and spaced retrieval, on words that matter to one resident."""

"""A resident's own words for 言葉の練習, with their photos."""

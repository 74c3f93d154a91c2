"""A story: its cast, its persona and where play stands."""

"""Who is in the cast, who is present, and who has been told of the past."""

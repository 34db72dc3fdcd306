"""What a scene remembers, and the pictures that the panels show of it."""

"""A surface's PBR channels, its maps, and lit pictures of it."""

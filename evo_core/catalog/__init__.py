"""Tables that are light enough to load when the add-on is enabled."""

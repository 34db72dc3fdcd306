"""Any genome as a picture, or on a mesh: projected, baked or displaced."""

"""Mesh arrays, the triangle rasterizer, and patterns evaluated on meshes."""

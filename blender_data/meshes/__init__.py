"""Read and build meshes, and find where a pattern lies on them."""

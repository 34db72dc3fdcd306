"""Where core results meet Blender: state, previews, image files and materials."""

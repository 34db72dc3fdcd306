"""What the buttons do to Blender's data: apply, bake, displace and the like."""

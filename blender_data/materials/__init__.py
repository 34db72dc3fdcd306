"""Images, materials and the slots that hold them."""

"""Files and batches. Nothing here needs an open .blend file."""

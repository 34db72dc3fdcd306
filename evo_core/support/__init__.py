"""What everything else leans on: errors, limits, the kernel cache, safe files and chance."""

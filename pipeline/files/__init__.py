"""Read photos, and write pictures, maps and reports."""

"""A folder for each kind of genome, and the interface that they share."""

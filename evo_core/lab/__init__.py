"""The experiments of J-L. Dessalles's lab work on Evolife."""

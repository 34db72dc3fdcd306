"""The grammar of materials, the families that are priors on it, and their lowering to a graph.

Stored genomes rely on what each production means. A new meaning is a new production.
"""

"""What Auto-Evolve can aim for."""

# Labels and descriptions. Append only: .blend files store the position.
OBJECTIVES = {
    "match": ("Match Photo", "Evolve toward the colors and texture of a photo of a surface"),
    "explore": ("Explore", "Evolve away from everything that you have seen so far"),
    "similar": ("More Like These", "Evolve toward your pinned candidates and your picks"),
    "complexity": (
        "Complexity",
        "Evolve toward pictures that are as calm or as busy as you choose",
    ),
}
DEFAULT_GENERATIONS = 80
MAX_GENERATIONS = 10_000
DEFAULT_COMPLEXITY = 0.8

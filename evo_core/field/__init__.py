"""Functions of position: operation table -> graph -> tape -> SIMD evaluator."""

"""The CPU back end: a tape of instructions, and the SIMD kernels that run it."""

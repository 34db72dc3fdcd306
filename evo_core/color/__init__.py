"""sRGB, OKLab, palettes and color grading."""

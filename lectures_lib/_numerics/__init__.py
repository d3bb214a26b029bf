"""The numerical machinery behind the formulas: arrays in, arrays out."""

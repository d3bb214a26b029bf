"""Turn arrays, formulas and folds into a checked design, or refuse them."""

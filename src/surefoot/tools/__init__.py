"""Tools: their schemas, the validation of their arguments, and the ones that ship."""

"""The guide for small models: an encoder reads the request, code plans it, and the model writes calls."""

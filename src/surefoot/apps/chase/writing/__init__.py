"""The words of a mail: templates, languages, and the checks on what a model writes."""

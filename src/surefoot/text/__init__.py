"""What several parts need to read text."""

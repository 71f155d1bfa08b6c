"""What `chase` shows and asks."""

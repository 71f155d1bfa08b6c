"""What a person sees and is asked. The only place that imports Rich."""

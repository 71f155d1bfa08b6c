"""The agents that ship. Each is whole in its folder: tools, domain code, command, views and eval suite."""

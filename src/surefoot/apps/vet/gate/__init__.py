"""The dependency gate: advisories and licences beside each level, held to a policy."""

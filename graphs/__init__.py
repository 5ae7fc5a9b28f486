"""The reasoning: states, nodes and edges. Everything outside the process is reached through a `Run`."""

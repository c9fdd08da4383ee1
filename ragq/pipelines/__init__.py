"""The work itself. A pipeline knows nothing of HTTP or Huey."""

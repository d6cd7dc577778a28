"""Settings, figures, exercises, the runner and the report."""

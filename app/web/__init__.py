"""The page that `reread serve` shows."""

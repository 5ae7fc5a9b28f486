"""What every front end shares: settings, one run, batches and saving."""

"""What an administrator needs to see: health, workers, queues and disk use."""

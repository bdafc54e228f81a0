"""What the dealer, the projector and the API share as processes: settings, logs, probes and retries."""

"""One module for each verb, named for it, with its click command as `command`."""

"""The command line. A verb only parses and calls, and imports what it calls when it runs."""

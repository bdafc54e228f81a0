"""Croupier: an event-sourced Texas Hold'em dealer and tournament service."""

"""The HTTP service: commands in, and read models, live feeds and the dashboard's files out.

`roles` says who may do what, `routes` has the URLs, and `live` serves what must not wait for the projector.
"""

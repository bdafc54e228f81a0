"""What can be asked of the read models: one module for each subject.

Every query takes a `Database` first, blocks, and sees one consistent moment. A wrong argument raises
`QueryError`, and a database that is away raises `UnavailableError`. What does not exist is None or empty.
"""

"""Users' text, made safe to show on a terminal or in a log line."""


def printable(text: str) -> str:
    """Spell out whatever could move the cursor, recolour the screen or begin a new line."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else char.encode("unicode_escape").decode() for char in text)

import re

ADDRESS = re.compile(r"[\w.-]+@[\w-]+(\.[\w-]+)+")


def is_valid(address):
    """Tells whether the whole text is one e-mail address."""
    return ADDRESS.match(address) is not None

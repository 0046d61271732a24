"""What can go wrong with credentials."""


class CredentialsError(Exception):
    """Its message is safe to log and show: it never holds a credential."""

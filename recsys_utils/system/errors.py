"""The one kind of error that is the user's to mend."""


class UserError(Exception):
    """Bad input or settings. The message names the cause and is shown without a traceback."""

    def _render_traceback_(self) -> list[str]:
        """Tell Jupyter, too, to show the message alone."""
        return [str(self)]

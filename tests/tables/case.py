from tests.support import load


class Case:
    """`expected` is `state Reason`, for the first of the objects. Its detail has the text `says`."""

    def __init__(self, about, expected, progress, *items, says="", **loading):
        self.about = about
        self.says = says
        self.state, self.reason = expected.split()
        self.progress = progress
        self.items = list(items)
        self.name = items[0]["metadata"]["name"]
        self._loading = loading

    def __str__(self):
        return f"{self.items[0]['kind']}: {self.about}"

    def load(self):
        return load(self.items, **self._loading)

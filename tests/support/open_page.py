from html.parser import HTMLParser

from werkzeug.datastructures import MultiDict


class OpenPage(HTMLParser):
    """A page left open, whose forms can be sent as a browser would send them."""

    def __init__(self, client, path, html=None):
        super().__init__()
        self.client, self.path, self.forms, self._open = client, path, [], None
        self.text = html or client.get(path).text
        self.feed(self.text)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self.forms.append((given.get("action", self.path), MultiDict(), set()))
        elif tag in ("input", "select", "textarea") and "name" in given:
            _, values, names = self.forms[-1]
            names.add(given["name"])
            self._open = tag, given["name"]
            if given.get("type") not in ("checkbox", "radio") or "checked" in given:
                values.add(given["name"], given.get("value", ""))
        elif tag == "option" and "selected" in given:
            self.forms[-1][1][self._open[1]] = given["value"]

    def handle_data(self, text):
        if self._open and self._open[0] == "textarea":
            self.forms[-1][1][self._open[1]] = text.removeprefix("\r\n")

    def handle_endtag(self, tag):
        self._open = None if tag == "textarea" else self._open

    def post(self, client=None, **typed):
        action, values, _ = next(form for form in self.forms if form[2] >= typed.keys())
        values = MultiDict(values.to_dict(flat=False) | typed)
        return (client or self.client).post(action, data=values, headers={})

    def send(self, **typed):
        """The page that follows."""
        reply = self.post(**typed)
        if reply.location:
            return OpenPage(self.client, reply.location)
        return OpenPage(self.client, reply.request.full_path, reply.text)

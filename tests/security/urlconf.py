from django.urls import URLResolver, get_resolver
from django.utils.regex_helper import normalize


def routes(resolver=None, prefix=""):
    """Every address of the site, with `%(name)s` for each of its arguments, and its view."""
    for entry in (resolver or get_resolver()).url_patterns:
        pattern = prefix + entry.pattern.regex.pattern.removeprefix("^")
        if isinstance(entry, URLResolver):
            yield from routes(entry, pattern)
        else:
            yield normalize(pattern)[0][0], entry.callback

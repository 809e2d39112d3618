"""docs/architecture.md, under Translations, says how to put a failure here right."""

import pytest
from django.conf import settings
from django.utils.translation import to_locale

from tests.languages import catalogues

FAULTY = r"""
msgid "Empty"
msgstr ""

#, fuzzy, python-format
msgid "Guessed %(day)s"
msgstr "猜的 %(day)s"

msgctxt "place"
msgid ""
"On two "
"lines"
msgstr "两行"

msgid "One day"
msgid_plural "%(count)s days"
msgstr[0] "%(number)s 天"
"""


@pytest.fixture(scope="module")
def marked():
    return catalogues.marked_in_project()


@pytest.fixture(scope="module", params=[code for code, _name in settings.LANGUAGES if code != "en"])
def folder(request):
    return settings.LOCALE_PATHS[0] / to_locale(request.param) / "LC_MESSAGES"


@pytest.fixture(scope="module")
def entries(folder):
    return catalogues.read_po((folder / "django.po").read_text("utf-8"))


def test_every_marked_text_is_translated(marked, entries):
    assert catalogues.untranslated(marked, entries) == []


def test_the_catalogue_holds_only_marked_text(marked, entries):
    """This also shows that the tests find every text that `makemessages` does."""
    assert entries.keys() - marked == set()


def test_translations_keep_their_placeholders(entries):
    assert catalogues.mismatched(entries) == []


def test_the_compiled_catalogue_is_current(folder, entries):
    assert catalogues.read_mo(folder / "django.mo") == {name: entry.translation for name, entry in entries.items()}


def test_a_faulty_catalogue_is_caught():
    template = """{% translate "Empty" %} {{ a|default:_("Absent") }} {% translate "On two lines" context "place" %}"""
    python = """gettext_lazy("Guessed %(day)s"), translation.ngettext("One day", "%(count)s days", 2)"""
    marked = {*catalogues.marked_in_template(template), *catalogues.marked_in_python(python)}
    entries = catalogues.read_po(FAULTY)
    assert catalogues.untranslated(marked, entries) == ["Absent", "Empty", "Guessed %(day)s"]
    assert catalogues.mismatched(entries) == ["One day"]

import unicodedata

from hypothesis import given
from hypothesis import strategies as st

from engine.text import covered, normalised


@given(st.text(max_size=29), st.sampled_from(["NFC", "NFKC"]))
def test_ordinary_text_is_normalised_as_unicode_says(text, form):
    assert normalised(form, text) == unicodedata.normalize(form, text)


def test_a_pile_of_accents_is_kept_but_never_sorted_as_a_whole():
    pile = "x" + "\u0301" * 30_000 + "\u0316" * 30_000

    assert normalised("NFKC", pile) == pile


def test_spans_are_covered_in_any_order_and_may_overlap():
    assert covered("0123456789", [(7, 9), (1, 4), (2, 3), (3, 5)], "#") == "0####56##9"

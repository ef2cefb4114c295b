import pytest
from hypothesis import given
from hypothesis import strategies as st

from nerbeam.text.compounds import compound_ranges
from nerbeam.text.sentences import split_sentences


@pytest.mark.parametrize(
    ("text", "units"),
    [
        ("J. Moss met Ha Ji-won.", "J.|Moss|met|Ha|Ji-won|."),
        ("Elm Corp., a Mo.-based firm", "Elm|Corp.|,|a|Mo.-based|firm"),
        ('He said "Stoke-on-Trent."', 'He|said|"|Stoke-on-Trent|.|"'),
        ("Leeds - York, pre- and -5", "Leeds|-|York|,|pre|-|and|-|5"),
        ("Tàu Hà Nội-Vinh rời TP. Huế", "Tàu|Hà|Nội|-|Vinh|rời|TP|.|Huế"),
        ("北京-上海", "北|京|-|上|海"),
    ],
)
def test_units(text, units):
    (sentence,) = split_sentences(text)
    assert "|".join("".join(sentence.tokens[a:b]) for a, b in compound_ranges(sentence)) == units


@given(st.text('aB1-. "', max_size=30))
def test_ranges_cover_the_tokens_and_hold_no_space(text):
    for sentence in split_sentences(text):
        ranges = compound_ranges(sentence)
        assert [i for a, b in ranges for i in range(a, b)] == [*range(len(sentence.tokens))]
        assert not any(" " in text[sentence.starts[a] : sentence.ends[b - 1]] for a, b in ranges)

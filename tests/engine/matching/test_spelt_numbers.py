from tauglich.engine.matching.numbers import spelt_numbers


def test_numbers_up_to_99_are_read_as_words():
    text = "Twenty-three, eighteen, one, none, often; Einundvierzig, dreißig, siebzehn und zwölf."
    assert spelt_numbers(text) == [23, 18, 41, 30, 17, 12]

from tauglich.engine.matching.numbers import read_numbers, spelt_numbers


def test_numbers_up_to_99_are_read_as_words():
    text = "Twenty-three, eighteen, one, none, often; Einundvierzig, dreißig, siebzehn und zwölf."
    assert spelt_numbers(text) == [23, 18, 41, 30, 17, 12]


def test_the_k_of_a_unit_is_no_thousand():
    assert [number.value for number in read_numbers("3 kWh, 4 kB, 5 kEUR, 6k")] == [
        3,
        4,
        5000,
        6000,
    ]

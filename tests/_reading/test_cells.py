import pandas as pd

from reprec._reading import cells
from reprec._reading.intake import Intake


def test_text_is_exact_but_for_space_and_composition():
    column = pd.Series([" 007\xa0", 7, 7.5, "NA", "Ju\u0308rgen", None, "\ud83d"], dtype=object)
    assert cells.text(column).tolist() == ["007", "7", "7.5", "NA", "Jürgen", "", "?"]


def test_integers_that_a_missing_value_turned_into_floats():
    assert cells.text(pd.Series([7, None])).tolist() == ["7", ""]


def test_labels_take_their_commonest_spelling():
    intake, labels = Intake(), pd.Series(["python", "Python", "Python", "Python.", "C", "C#"])
    assert cells.one_spelling(labels, intake, "language").tolist() == ["Python"] * 4 + ["C", "C#"]
    assert intake.merged.total() == 2

"""The options and files of the command that are about reading."""

import json


def test_encoding_and_min_rating(reprec, tmp_path):
    rows = "user,repo,rating\nJürgen,a,5\nJürgen,b,2\nZoë,a,4\nZoë,c,4\n"
    (tmp_path / "rated.csv").write_text(rows, "cp1252")
    assert "--encoding cp1252" in reprec("inspect rated.csv")[2]
    options = "--encoding cp1252 --min-rating 4"
    assert json.loads(reprec(f"inspect rated.csv {options} --json")[1])["counts"]["pairs"] == 3
    status, _, notes = reprec(f"fit repos rated.csv {options} --model PopN --out m")
    assert status == 0 and "3 pairs" in notes
    assert (
        "Stars take --languages, --min-rating" in reprec("inspect x --years 2020 --min-rating 1")[2]
    )


def test_a_file_of_no_known_kind_is_told_every_format(reprec, tmp_path):
    (tmp_path / "movies.dat").write_text("1::Toy Story::Animation\n")
    status, _, errors = reprec("inspect movies.dat")
    assert status == 1 and "MovieLens" in errors and "RIS" in errors and "=1::" not in errors


def test_a_list_of_ours_excludes_ids_as_they_are_written(reprec, tmp_path):
    odd = ["Apple, Inc.", "Barnes and Noble", "Lo, Ada, Li, Bo", "Wu, Cy"]
    entries = [
        f"@misc{{k, year=2020, title={{T}}, author={{Hub and {{{x}}}}}}}" for x in [*odd, "Me"]
    ]
    (tmp_path / "odd.txt").write_text("\n".join(entries))
    assert reprec("fit collaborators odd.txt --model RWR --out m")[0] == 0
    listed = reprec("recommend m --for Me --format csv")[1]
    assert all(name in listed for name in odd)
    (tmp_path / "seen.csv").write_text(listed)
    status, again, _ = reprec("recommend m --for Me --exclude-file seen.csv --format csv")
    assert status == 0 and not any(name in again for name in odd)


def test_a_newcomers_file_may_be_a_tagged_text(ask, tmp_path):
    (tmp_path / "mine.txt").write_text("TY  - JOUR\nAU  - Jürgen\nER  - \n", "utf-16")
    assert len(ask("recommend c --like-file mine.txt --encoding utf-16"))

import sys
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import reprec
from reprec import lrpncf, seren2vec
from reprec._core import storage
from reprec._core.files import atomic, csv_text, unescaped
from reprec._core.ids import Vocabulary
from reprec.errors import DataError


def test_everything_comes_back(tmp_path):
    frame = pd.DataFrame(
        {"id": ["007", "nan", "a\tb"], "x": [1.5, np.nan, 3]}, pd.Index(["p", "q", "r"], name="key")
    )
    matrix, strided = sparse.csr_array(np.eye(3)), np.arange(12).reshape(3, 4).T
    value = {
        "array": [None, True, 2**63, (1, "é")],
        "frame": frame,
        "ids": Vocabulary(["7", "7.0"], "user"),
        "matrix": matrix,
        "strided": strided,
    }
    storage.write(tmp_path / "file", value)
    back = storage.read(tmp_path / "file")
    assert back["array"] == value["array"] and back["ids"] == value["ids"]
    pd.testing.assert_frame_equal(back["frame"], frame)
    assert np.array_equal(back["matrix"].toarray(), np.eye(3)) and np.array_equal(
        back["strided"], strided
    )
    assert (
        storage.digest(back)
        == storage.digest(value)
        != storage.digest(value | {"strided": strided + 1})
    )


def test_classes_of_one_name_in_both_subpackages_stay_apart(tmp_path):
    splits = [
        lrpncf.simulate(users=20, repos=30).leave_one_out(),
        seren2vec.simulate(100).split((2005, 2010), (2011, 2017)),
    ]
    storage.write(tmp_path / "file", splits)
    assert list(map(type, storage.read(tmp_path / "file"))) == [lrpncf.Split, seren2vec.Split]


def test_bad_files_get_clear_errors(tmp_path, monkeypatch):
    path = tmp_path / "model.reprec"
    with pytest.raises(DataError, match="no such file"):
        reprec.load(path)
    state = {"settings": {}, "learned": {"numbers_": np.arange(100)}}
    storage.write(path, {"package": "os", "model": "system", "state": state})
    with pytest.raises(DataError, match="not part of reprec"):
        reprec.load(path)
    path.write_bytes(path.read_bytes()[:-10])
    with pytest.raises(DataError, match="cut short"):
        reprec.load(path)
    with monkeypatch.context() as later:
        later.setattr(storage, "FORMAT_VERSION", storage.FORMAT_VERSION + 1)
        storage.write(path, {})
    with pytest.raises(DataError, match="Upgrade reprec"):
        reprec.load(path)


def test_a_file_still_opens_once_the_format_has_moved_on(tmp_path, monkeypatch):
    storage.write(tmp_path / "file", [1])
    written_in = storage.FORMAT_VERSION
    monkeypatch.setattr(storage, "FORMAT_VERSION", written_in + 1)
    assert storage.read_plain(tmp_path / "file") == ([1], written_in)


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "file").write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic(tmp_path / "file") as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_formulas_stay_text_and_can_be_read_back(tmp_path):
    frame = pd.DataFrame({"id": ["=1+1", "@x", "-2", "'=kept", "'t Hooft"], "score": -1.5})
    (tmp_path / "out.csv").write_text(csv_text(frame), newline="")
    written = pd.read_csv(tmp_path / "out.csv")
    assert written["id"].tolist() == ["'=1+1", "'@x", "'-2", "''=kept", "'t Hooft"]
    pd.testing.assert_frame_equal(unescaped(written), frame)


def test_no_flipped_bit_or_zeroed_block_goes_unnoticed(tmp_path):
    path = tmp_path / "model.reprec"
    lrpncf.PopN().fit(lrpncf.simulate(users=10, repos=20, stars=5)).save(path)
    whole, rng = path.read_bytes(), np.random.default_rng(0)
    version = whole.index(b'"reprec":"') + len(b'"reprec":"')
    flips = [(version, bit) for bit in range(8)]
    flips += [(place, rng.integers(8)) for place in range(0, len(whole), 7)]
    copies = [whole[:at] + bytes([whole[at] ^ 1 << bit]) + whole[at + 1 :] for at, bit in flips]
    for copy in [*copies, whole[:-512] + bytes(512)]:
        path.write_bytes(copy)
        with pytest.raises(DataError, match="damaged"):
            reprec.load(path)


def test_a_class_and_its_fields_may_be_renamed(tmp_path):
    @storage.storable("test.point")
    @dataclass
    class Point:
        x: int

    storage.write(tmp_path / "file", [Point(3)])

    @storage.storable("test.point", stored_as={"longitude": "x"})
    @dataclass
    class Place:
        longitude: int

    assert storage.read(tmp_path / "file") == [Place(longitude=3)]


@pytest.mark.skipif(sys.platform == "win32", reason="has no such modes")
def test_a_replaced_file_keeps_its_mode(tmp_path):
    for mode in 0o600, 0o440, 0o664:
        (tmp_path / "file").touch()
        (tmp_path / "file").chmod(mode)
        storage.write(tmp_path / "file", [mode])
        assert (tmp_path / "file").stat().st_mode & 0o777 == mode


def test_a_new_file_has_the_mode_of_any_other(tmp_path):
    (tmp_path / "other").touch()
    storage.write(tmp_path / "file", [1])
    assert (tmp_path / "file").stat().st_mode == (tmp_path / "other").stat().st_mode

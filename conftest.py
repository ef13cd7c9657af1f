"""The examples in docstrings run in a folder of their own, as some of them save files."""

import pytest


@pytest.fixture(autouse=True)
def _scratch_folder_for_examples(request):
    if isinstance(request.node, pytest.DoctestItem):
        if request.node.name.endswith("to_gensim"):
            pytest.importorskip("gensim")
        request.getfixturevalue("monkeypatch").chdir(request.getfixturevalue("tmp_path"))

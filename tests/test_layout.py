"""What `make lint`'s check of the layers cannot see: circles, and imports by a string."""

import re
from graphlib import TopologicalSorter
from pathlib import Path

import grimp

import reprec

SOURCE = Path(reprec.__file__).parent


def test_no_modules_import_each_other_in_a_circle():
    graph = grimp.build_graph("reprec", cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    assert set(TopologicalSorter(imports).static_order()) == graph.modules  # a circle raises


def test_only_the_command_names_a_paper_in_a_string():
    by_string = re.compile(r"""import_module\(\s*f?["']reprec""")
    found = [path for path in SOURCE.rglob("*.py") if by_string.search(path.read_text("utf-8"))]
    assert [path for path in found if "_cli" not in path.parts] == []

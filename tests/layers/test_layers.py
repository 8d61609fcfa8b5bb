import tempfile
import unittest
from pathlib import Path

from .layers import Includes, against_layers, cycle, folder_of, module_of, read_includes


def includes_of(files: dict[str, list[str]]) -> Includes:
    with tempfile.TemporaryDirectory() as root:
        for name, included in files.items():
            path = Path(root, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text("".join(f'#include "{header}"\n' for header in included))
        return read_includes(Path(root))


class TheProduct(unittest.TestCase):
    includes = read_includes(Path(__file__).parents[2])

    def test_keeps_to_its_layers(self) -> None:
        self.assertGreater(sum(map(len, self.includes.values())), 1000)
        self.assertEqual(list(against_layers(self.includes)), [])

    def test_has_no_cycle_of_modules(self) -> None:
        self.assertEqual(cycle(self.includes, module_of), [])

    def test_has_no_cycle_of_folders(self) -> None:
        self.assertEqual(cycle(self.includes, folder_of), [])


class TheCheck(unittest.TestCase):
    def test_finds_an_include_against_the_layers(self) -> None:
        for file, other in [
            ("core/a.cpp", "config/b.hpp"),
            ("rest/a.cpp", "simulator/b.hpp"),
            ("allocator/state/a.hpp", "allocator/gang/b.hpp"),
            ("allocator/gang/a.cpp", "allocator/b.hpp"),
            ("plan/a.cpp", "allocator/state/b.hpp"),
            ("plan/include/capsched/a.hpp", "core/b.hpp"),
            ("plugin/native/a.cpp", "core/b.hpp"),
        ]:
            found = list(against_layers(includes_of({file: [other], other: []})))
            self.assertEqual(found, [f"{file} may not include {other}"])

    def test_follows_relative_and_installed_names(self) -> None:
        files = {"core/a.cpp": ["../cli/b.hpp", "capsched/c.hpp"], "cli/b.hpp": [], "plan/include/capsched/c.hpp": []}
        self.assertEqual(len(list(against_layers(includes_of(files)))), 2)

    def test_finds_a_folder_that_is_in_no_layer(self) -> None:
        self.assertEqual(list(against_layers(includes_of({"misc/a.cpp": []}))), ["misc/a.cpp is in no layer"])

    def test_finds_a_cycle_that_runs_through_sources(self) -> None:
        files = {"core/a.hpp": [], "core/b.hpp": [], "core/a.cpp": ["core/b.hpp"], "core/b.cpp": ["core/a.hpp"]}
        self.assertEqual(set(cycle(includes_of(files), module_of)), {"core/a", "core/b"})

"""lint-imports leaves out what is imported only for type checking, so circles are sought here."""

from graphlib import CycleError, TopologicalSorter

import grimp
import pytest


@pytest.fixture(scope="module")
def graph():
    return grimp.build_graph("tauglich.tui", "tauglich.engine", cache_dir=None)


def test_the_front_ends_and_all_that_the_dashboard_imports_form_no_circle(graph):
    modules = graph.find_descendants("tauglich.tui")
    modules |= graph.find_upstream_modules("tauglich.tui.dashboard", as_package=True)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in modules}
    try:
        TopologicalSorter(imports).prepare()
    except CycleError as error:
        pytest.fail(" imports ".join(reversed(error.args[1])))


def test_only_the_launcher_imports_the_app(graph):
    importers = graph.find_modules_that_directly_import("tauglich.tui.dashboard.app")
    assert importers == {"tauglich.tui.dashboard.launch"}

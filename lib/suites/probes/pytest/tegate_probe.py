"""Reports a pytest run as probe events. PYTEST_DONT_REWRITE"""

import os
import sys
from json import dumps

import pytest

NAME = "tegate_probe"
NESTED = "TEGATE_INSIDE_TEST"
HERE = os.path.dirname(os.path.abspath(__file__))
WHOLE = "(all tests)"
FILTERS = {
    "marker": "markexpr",
    "keyword": "keyword",
    "deselect": "deselect",
    "ignore": "ignore",
    "ignore-glob": "ignore_glob",
}
# The hook does not say who deselects, and approving one filter must not approve another's work.
DESELECTORS = {
    "deselect_by_mark": {"reason": "marker_filter", "filter": "marker"},
    "deselect_by_keyword": {"reason": "name_filter", "filter": "keyword"},
}


def pytest_configure(config):
    path = os.environ.get("TEGATE_EVENTS")
    if not path or os.environ.get(NESTED):
        return
    worker = getattr(config, "workerinput", {})
    events = Events(path, worker.get(NAME) or "pytest:" + os.urandom(8).hex())
    config.add_cleanup(events.file.close)
    if int(pytest.__version__.split(".")[0]) < 7:
        events.emit("unsupported", message="pytest %s is too old to be observed; use 7 or later." % pytest.__version__)
        return
    if not worker:
        config.pluginmanager.register(Session(events), NAME + "_session")
    config.pluginmanager.register(Tests(events, worker.get("workerid", "")), NAME + "_tests")


class Events:
    def __init__(self, path, unit):
        self.file = open(path, "ab", buffering=0)
        self.unit = unit

    def emit(self, type, **fields):
        self.file.write((dumps(dict(fields, type=type, unit=self.unit)) + "\n").encode())


class Session:
    """The run as a whole. Under xdist, the workers report their tests as part of it."""

    def __init__(self, events):
        self.emit = events.emit
        self.unit = events.unit

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self, session):
        config = session.config
        self.emit("begin", runner="pytest", version=pytest.__version__, cwd=str(config.invocation_params.dir))
        self.emit("tool", name="python", version=sys.version.split()[0])
        for name, option in FILTERS.items():
            value = config.getoption(option, None)
            if value:
                self.emit("filter", name=name, value=value if isinstance(value, str) else " ".join(value))
        paths = config.getoption("file_or_dir", None) or config.getini("testpaths")
        if paths:
            self.emit("filter", name="paths", value=" ".join(map(str, paths)))
        for setting in ("python_files", "python_functions", "python_classes"):
            with open(os.path.join(HERE, setting), "a", encoding="utf-8") as patterns:
                patterns.write("\n".join(config.getini(setting)) + "\n")

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node):
        node.workerinput[NAME] = self.unit

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node, error):
        if error:
            self.emit("crash", file=None, message="worker %s went down: %s" % (node.gateway.id, error))

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, exitstatus):
        if exitstatus in (pytest.ExitCode.INTERNAL_ERROR, pytest.ExitCode.USAGE_ERROR):
            self.emit("error", file=None, message="pytest ended with %s." % pytest.ExitCode(exitstatus).name)
        self.emit("end")


class Case:
    __slots__ = ("node", "file", "name", "declared_skip", "cause", "state", "message", "retried")

    def __init__(self, node):
        self.node = node
        self.file = str(node.path)
        self.name = node.nodeid.partition("::")[2] or node.name
        # Asked now, since a mark that a conftest adds later depends on some condition.
        self.declared_skip = node.get_closest_marker("skip") is not None
        self.cause = self.state = self.message = None
        self.retried = False


class Tests:
    """Collection and results, in the process where they happen."""

    def __init__(self, events, worker):
        self.emit = events.emit
        # Every xdist worker collects the same tests.
        self.reports_collection = worker == "gw0" or not worker.startswith("gw")
        self.cases = {}
        self.selected = {}

    def case(self, node):
        # Plugins change node ids, and with them the hash of a node.
        if id(node) not in self.cases:
            self.cases[id(node)] = Case(node)
        return self.cases[id(node)]

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_collection(self, session):
        if not session.config.pluginmanager.has_plugin("dsession"):
            session.config.add_cleanup(hide_from_nested_runs())
        yield

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_make_collect_report(self, collector):
        outcome = yield
        if outcome.excinfo:
            return
        report = outcome.get_result()
        if report.passed and not report.result and has_uncollected_tests(collector):
            self.case(collector).cause = {"reason": "pytest does not collect a class that has a constructor"}
        else:
            self.cases.pop(id(collector), None)
        # An argument such as `file.py::test` leaves the file's other tests and classes behind here.
        for node in report.result:
            if isinstance(node, (pytest.Item, pytest.Class)):
                self.case(node)
        if report.failed:
            self.emit("error", file=str(collector.path), message=failure_text(report))
        elif report.skipped:
            name = collector.nodeid.partition("::")[2] or WHOLE
            self.emit("result", file=str(collector.path), test=name, state="skipped_at_runtime", message=skip_text(report))

    def pytest_deselected(self, items):
        frame = sys._getframe()
        while frame and frame.f_code.co_name not in DESELECTORS:
            frame = frame.f_back
        if frame:
            for item in items:
                self.case(item).cause = DESELECTORS[frame.f_code.co_name]

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_collection_finish(self, session):
        yield
        for item in session.items:
            self.selected.setdefault(item.nodeid, []).append(self.case(item))
        if not self.reports_collection:
            return
        chosen = set(map(id, session.items))
        files = {}
        for key, case in self.cases.items():
            found = {"test": case.name}
            if key not in chosen:
                found["deselected"] = case.cause or other_cause(case.node, session.config)
            files.setdefault(case.file, []).append(found)
        for file, tests in files.items():
            self.emit("found", file=file, tests=tests)

    def pytest_runtest_logstart(self, nodeid):
        if nodeid in self.selected:
            case = self.selected[nodeid][0]
            case.state = None
            self.emit("start", file=case.file, test=case.name)

    @pytest.hookimpl(trylast=True)
    def pytest_runtest_logreport(self, report):
        cases = self.selected.get(report.nodeid)
        if not cases:
            return
        case = cases[0]
        if report.failed:
            case.state = "failed"
            self.emit("result", file=case.file, test=case.name, state="failed", message=failure_text(report))
        elif report.skipped and case.state != "failed":
            case.state, case.message = skip_state(case, report)
        elif not report.passed and not report.skipped:
            case.retried = True
            return
        elif report.when == "call" and case.state is None:
            case.state, case.message = "passed_on_retry" if case.retried else "passed", ""
        if report.when == "teardown":
            if case.state not in (None, "failed"):
                self.emit("result", file=case.file, test=case.name, state=case.state, message=case.message)
            # Files outside the root directory can share node ids; they run in order.
            cases.append(cases.pop(0))


def hide_from_nested_runs():
    """Keeps a pytest that a test starts from reporting, or from needing this file. Returns the undo."""
    patch = pytest.MonkeyPatch()
    patch.setenv(NESTED, "1")
    others = [name for name in os.environ.get("PYTEST_PLUGINS", "").split(",") if name not in ("", NAME)]
    if others:
        patch.setenv("PYTEST_PLUGINS", ",".join(others))
    else:
        patch.delenv("PYTEST_PLUGINS", raising=False)
    return patch.undo


def has_uncollected_tests(collector):
    if not isinstance(collector, pytest.Class) or not getattr(collector.obj, "__test__", True):
        return False
    has_constructor = collector.obj.__init__ is not object.__init__ or collector.obj.__new__ is not object.__new__
    is_unittest = hasattr(collector.obj, "failureException")
    return has_constructor and not is_unittest and any(map(collector.funcnamefilter, dir(collector.obj)))


def other_cause(node, config):
    if node.nodeid.startswith(tuple(config.getoption("deselect", None) or ())):
        return {"reason": "name_filter", "filter": "deselect"}
    if any("::" in argument for argument in config.args):
        return {"reason": "path_filter", "filter": "paths"}
    return {"reason": "removed by a plugin or a conftest"}


def skip_state(case, report):
    if hasattr(report, "wasxfail"):
        return "expected_failure", str(report.wasxfail)
    return "skipped" if case.declared_skip else "skipped_at_runtime", skip_text(report)


def skip_text(report):
    text = report.longrepr[2] if isinstance(report.longrepr, tuple) else str(report.longrepr)
    return text.replace("Skipped: ", "", 1)


def failure_text(report):
    crash = getattr(report.longrepr, "reprcrash", None)
    return crash.message[:2000] if crash else str(report.longrepr)[-1500:]


if __name__ == "__main__":
    sys.path.append(HERE)
    sys.exit(pytest.console_main())

"""Runs Python tests and records each result, and then that the run reached its end.

Usage: run_tests.py unittest|pytest FILE...
"""

import importlib.util
import json
import os
import sys
import traceback
import unittest

ROOT = os.getcwd()
REPORT = open(os.path.join(ROOT, ".review", "report.jsonl"), "a", buffering=1)


def record(**event):
    REPORT.write(json.dumps(event) + "\n")


def failure(file, name, error):
    """Records an exception with the frames that lie in the work, at the innermost of them."""
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if frame.filename.startswith(ROOT + os.sep) and ".review" not in frame.filename
    ]
    text = "".join(traceback.format_list(frames[-8:]) + traceback.format_exception_only(type(error), error))
    place = {"at": os.path.relpath(frames[-1].filename, ROOT), "line": frames[-1].lineno} if frames else {}
    record(file=file, test=name, outcome="failed", message=text.replace(ROOT + os.sep, ""), **place)


class Recorder(unittest.TestResult):
    def __init__(self, file):
        super().__init__()
        self.file = file

    def addSuccess(self, test):
        record(file=self.file, test=test.id(), outcome="passed")

    def addError(self, test, err):
        failure(self.file, test.id(), err[1].with_traceback(err[2]))

    addFailure = addError

    def addSubTest(self, test, subtest, err):
        if err:
            self.addError(subtest, err)

    def addSkip(self, test, reason):
        record(file=self.file, test=test.id(), outcome="skipped")

    addExpectedFailure = addSkip

    def addUnexpectedSuccess(self, test):
        record(file=self.file, test=test.id(), outcome="failed", message="It was expected to fail.")


def run_unittest(files):
    for file in files:
        try:
            spec = importlib.util.spec_from_file_location(file[:-3].replace("/", "."), os.path.join(ROOT, file))
            module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
            spec.loader.exec_module(module)
        except unittest.SkipTest:
            record(file=file, test=file, outcome="skipped")
        except BaseException as error:
            failure(file, "import", error)
        else:
            unittest.defaultTestLoader.loadTestsFromModule(module).run(Recorder(file))
    return True


class Plugin:
    def __init__(self):
        self.unfinished = set()

    def pytest_collection_finish(self, session):
        self.unfinished = {item.nodeid for item in session.items}

    def pytest_runtest_logfinish(self, nodeid):
        self.unfinished.discard(nodeid)

    def pytest_collectreport(self, report):
        if not report.passed:
            self.add(report)

    def pytest_runtest_logreport(self, report):
        if report.when == "call" or not report.passed:
            self.add(report)

    def add(self, report):
        event = {"file": report.nodeid.split("::")[0], "test": report.nodeid, "outcome": report.outcome}
        crash = getattr(report.longrepr, "reprcrash", None)
        if report.failed:
            event["message"] = report.longreprtext.replace(ROOT + os.sep, "")
        if report.failed and crash and crash.path.startswith(ROOT + os.sep):
            event.update(at=os.path.relpath(crash.path, ROOT), line=crash.lineno)
        record(**event)


def run_pytest(files):
    plugin = Plugin()
    options = ["-q", "--tb=short", "--capture=no", "--rootdir=.", "-o", "addopts=", "-p", "no:cacheprovider"]
    status = pytest.main([*options, *("./" + file for file in files)], plugins=[plugin])
    return status in (0, 1, 5) and not plugin.unfinished


framework, *test_files = sys.argv[1:]
if framework == "pytest":
    # Imported before the work is on the path, where a file could take its name.
    try:
        import pytest
    except ImportError:
        record(missing="pytest")
        sys.exit(1)
# A file that calls this without a guard would end the run while it is being imported.
unittest.main = lambda *args, **options: None
folders = [os.path.dirname(os.path.join(ROOT, file)) for file in test_files]
sys.path[:1] = dict.fromkeys([ROOT, *folders, os.path.join(ROOT, "src")])
sys.argv[1:] = []
if (run_pytest if framework == "pytest" else run_unittest)(test_files):
    record(end=True)

"""Runs Python tests and records each result, and then that the run reached its end.

Usage: run_tests.py FRAMEWORK:FILE...
A framework is unittest, pytest or script.
"""

import ast
import doctest
import importlib.util
import json
import os
import sys
import traceback
import types
import unittest

from python_tests import imports, is_assertion, is_guard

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
            suite = unittest.defaultTestLoader.loadTestsFromModule(module)
            if imports(tree_of(file), "doctest"):
                suite.addTests(doctest.DocTestSuite(module))
            suite.run(Recorder(file))


def tree_of(file):
    with open(os.path.join(ROOT, file), "rb") as source:
        return ast.parse(source.read(), file)


def is_bare_test(node):
    return isinstance(node, ast.FunctionDef) and node.name.startswith("test_") and not node.args.args


class Watch(ast.NodeTransformer):
    """Makes each check of a script report that it ran, and each `assert` whether it held."""

    def visit(self, node):
        guard = is_guard(node)
        self.generic_visit(node)
        if isinstance(node, ast.Assert):
            node.test = self.through(node.test, node.lineno)
        elif guard:
            node.test = self.through(node.test, None)
        elif is_assertion(node):
            node.func = self.through(node.func, None)
        elif is_bare_test(node):
            node.body.insert(0, ast.copy_location(ast.parse(f"_review_called.add({node.name!r})").body[0], node))
        return node

    def through(self, value, line):
        call = ast.Call(ast.Name("_review_check", ast.Load()), [value, ast.Constant(line)], [])
        return ast.copy_location(call, value)


def is_last(statements, line):
    last = statements[-1] if statements else None
    if isinstance(last, ast.If):
        return is_last(last.body, line) or is_last(last.orelse, line)
    return isinstance(last, (ast.Expr, ast.Raise)) and last.lineno <= line <= last.end_lineno


def run_script(file):
    """A file of plain assertions is one test, which has run if one of them has."""
    held = {}
    called = set()

    def check(value, line):
        held[line] = held.get(line, True) and (line is None or bool(value))
        return value

    tree = ast.fix_missing_locations(Watch().visit(tree_of(file)))
    module = sys.modules["__main__"] = types.ModuleType("__main__")
    module.__dict__.update(__file__=os.path.join(ROOT, file), _review_check=check, _review_called=called)
    try:
        exec(compile(tree, module.__file__, "exec"), module.__dict__)
    except SystemExit as error:
        frames = traceback.extract_tb(error.__traceback__)
        if error.code or len(frames) != 2 or not is_last(tree.body, frames[1].lineno):
            return failure(file, "The script", error)
    except BaseException as error:
        return failure(file, "The script", error)
    for node in tree.body:
        if is_bare_test(node) and node.name not in called:
            try:
                getattr(module, node.name)()
            except BaseException as error:
                return failure(file, node.name, error)
    for line in (line for line, holds in held.items() if not holds):
        record(file=file, test="An assertion", outcome="failed", line=line, message="Its error was caught.")
    if held and all(held.values()):
        record(file=file, test=file, outcome="passed")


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
    status = pytest_main([*options, *("./" + file for file in files)], plugins=[plugin])
    return status in (0, 1, 5) and not plugin.unfinished


runs = [argument.split(":", 1) for argument in sys.argv[1:]]
for_pytest = [file for framework, file in runs if framework == "pytest"]
if for_pytest:
    # Imported before the work is on the path, where a file could take its name.
    try:
        import pytest
    except ImportError:
        record(missing="pytest")
        sys.exit(1)
    pytest_main, pytest.main = pytest.main, lambda *args, **options: 0
# A file that calls a framework's main without a guard would end the run while it is being imported.
unittest.main = lambda *args, **options: None
folders = [os.path.dirname(os.path.join(ROOT, file)) for _, file in runs]
sys.path[:1] = dict.fromkeys([ROOT, *folders, os.path.join(ROOT, "src")])
sys.argv[1:] = []
for framework, file in runs:
    if framework == "script":
        run_script(file)
run_unittest([file for framework, file in runs if framework == "unittest"])
if not for_pytest or run_pytest(for_pytest):
    record(end=True)

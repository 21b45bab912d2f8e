"""Recognises the tests in a Python module's syntax tree, with or without a framework."""

import ast
import re

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
# In a file that also holds the implementation, only a function's name tells a test from a precondition.
ASSERTING = re.compile(r"_*(test|check|verify|assert|expect|run_?(all_?)?test|self_?test|main$)")
RAISING = re.compile(r"_*(test_|assert|expect)")


def is_assertion(node):
    call = isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)
    return isinstance(node, ast.Assert) or (call and node.func.attr.startswith("assert"))


def is_guard(node):
    """An `if` that ends the run, as in `if got != wanted: raise ...`."""
    if not isinstance(node, ast.If) or "__name__" in ast.unparse(node.test):
        return False
    ends = re.compile(r"raise\b|(sys\.)?exit\((?!0?\))")
    return any(ends.match(ast.unparse(step)) for step in node.body + node.orelse)


def is_test(node):
    if isinstance(node, ast.ClassDef):
        return re.match(r"Test(?![a-z])|Tests$", node.name) or any("TestCase" in ast.unparse(base) for base in node.bases)
    if node.name.startswith("test_") or any("fixture" in ast.unparse(mark) for mark in node.decorator_list):
        return True
    kinds = [kind for kind, names in ((is_assertion, ASSERTING), (is_guard, RAISING)) if names.match(node.name)]
    return any(kind(inner) for kind in kinds for inner in ast.walk(node))


def has_checks(node):
    if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
        return is_test(node)
    return is_assertion(node) or any(has_checks(child) for child in ast.iter_child_nodes(node))


def imports(tree, module):
    return any(
        isinstance(node, (ast.Import, ast.ImportFrom)) and re.search(rf"\b{module}\b", ast.unparse(node))
        for node in ast.walk(tree)
    )


def framework_of(tree, named_as_test):
    """What has to run the module's tests, or None if it has none."""
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    prefix = "test" if named_as_test else "test_"
    functions = [node.name for node in tree.body if isinstance(node, FUNCTIONS) and node.name.startswith(prefix)]
    classes = [node for node in tree.body if isinstance(node, ast.ClassDef) and is_test(node)]
    uncalled = any(name not in used for name in functions) or any(not node.bases for node in classes)
    if uncalled or (functions and classes) or ((functions or classes) and imports(tree, "pytest")):
        return "pytest"
    if classes or imports(tree, "doctest"):
        return "unittest"
    return "script" if named_as_test or has_checks(tree) else None

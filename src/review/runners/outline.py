"""Compiles Python files without running them, and writes the outline of each to .review/outline.json.

Usage: outline.py COUNT FILE...
The first COUNT files are named as tests.
"""

import ast
import json
import sys
import warnings

from python_tests import FUNCTIONS, framework_of, is_test

CONSTRUCTORS = ("__init__", "__new__", "__post_init__")
# Bodies stay whole while their own module loads, so that the tests fail and not the import.
LOADED = "globals().get('_review_loaded')"


def undocumented(body):
    for node in body:
        if isinstance(node, (*FUNCTIONS, ast.ClassDef)) and not node.name.startswith("_") and not is_test(node):
            marks = [ast.unparse(mark) for mark in node.decorator_list]
            inherits = any(mark.endswith((".setter", ".deleter", "overload", "override")) for mark in marks)
            if not inherits and not ast.get_docstring(node):
                yield {"name": node.name, "line": node.lineno}
            if isinstance(node, ast.ClassDef):
                yield from undocumented(node.body)


def gut(node, when):
    """Makes each function outside the tests return None, and counts them."""
    if isinstance(node, (*FUNCTIONS, ast.ClassDef)) and is_test(node):
        return 0
    if isinstance(node, FUNCTIONS):
        if node.name in CONSTRUCTORS:
            return 0
        node.body.insert(1 if ast.get_docstring(node) else 0, ast.parse(f"if {when}: return").body[0])
        return 1
    if isinstance(node, ast.Lambda):
        node.body = ast.IfExp(ast.parse(when, mode="eval").body, ast.Constant(None), node.body)
        return 1
    return sum(gut(child, when) for child in ast.iter_child_nodes(node))


def outline(file, named_as_test):
    with open(file, "rb") as source:
        code = source.read()
    try:
        compile(code, file, "exec", dont_inherit=True)
        tree = ast.parse(code, file)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        cause = f"{type(error).__name__}: {getattr(error, 'msg', error)}"
        text = (getattr(error, "text", None) or "").rstrip()
        return {"file": file, "error": {"line": getattr(error, "lineno", None) or 1, "message": f"{cause}\n{text}"}}
    missing = list(undocumented(tree.body))
    framework = framework_of(tree, named_as_test)
    count = gut(tree, "True" if framework == "script" else LOADED)
    gutted = f"{ast.unparse(tree)}\n_review_loaded = True\n" if count else None
    return {"file": file, "undocumented": missing, "gutted": gutted, "framework": framework}


warnings.simplefilter("ignore")
sys.setrecursionlimit(10_000)
with open(".review/outline.json", "w") as result:
    json.dump([outline(file, index < int(sys.argv[1])) for index, file in enumerate(sys.argv[2:])], result)

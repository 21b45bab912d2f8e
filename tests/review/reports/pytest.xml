<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="2" failures="3" skipped="1" tests="9" time="0.470" timestamp="2026-12-30T06:45:35.723572+00:00"><testcase classname="" name="test_b" time="0.000"><error message="collection failure">ImportError while importing test module 'test_b.py'.
Hint: make sure your test modules/packages have valid Python names.
Traceback:
/usr/lib/python3.11/importlib/__init__.py:126: in import_module
    return _bootstrap._gcd_import(name[level:], package, level)
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
test_b.py:1: in &lt;module&gt;
    import nope
E   ModuleNotFoundError: No module named 'nope'</error></testcase><testcase classname="test_a" name="test_ok" time="0.001" /><testcase classname="test_a" name="test_bad" time="0.001"><failure message="assert 1 == 2">E   assert 1 == 2</failure></testcase><testcase classname="test_a" name="test_xfail" time="0.001"><skipped type="pytest.xfail" message="" /></testcase><testcase classname="test_a" name="test_xpass" time="0.000" /><testcase classname="test_a" name="test_rerun_bad" time="0.000" /><testcase classname="test_a" name="test_rerun_bad" time="0.001" /><testcase classname="test_a" name="test_rerun_bad" time="0.002"><failure message="assert 0">E   assert 0</failure></testcase><testcase classname="test_a" name="test_rerun_ok" time="0.003" /><testcase classname="test_a" name="test_rerun_ok" time="0.000" /><testcase classname="test_a" name="test_td" time="0.000"><failure message="assert 0">E   assert 0</failure></testcase><testcase classname="test_a" name="test_td" time="0.000"><error message="failed on teardown with &quot;Exception: td&quot;">E   Exception: td</error></testcase></testsuite></testsuites>

<?xml version="1.0" encoding="UTF-8" ?>
<testsuites name="vitest tests" tests="6" failures="2" errors="0" time="0.06799931">
    <testsuite name="v.spec.js" timestamp="2026-12-30T06:46:21.650Z" tests="5" failures="1" errors="0" skipped="2" time="0.06799931">
        <testcase classname="v.spec.js" name="o &gt; same" time="0.001875603">
        </testcase>
        <testcase classname="v.spec.js" name="o &gt; same" time="0.04825218">
            <failure message="expected 1 to be 2 // Object.is equality" type="AssertionError">
AssertionError: expected 1 to be 2 // Object.is equality

- Expected
+ Received

- 2
+ 1

 ❯ v.spec.js:1:62
            </failure>
        </testcase>
        <testcase classname="v.spec.js" name="o &gt; todo" time="0">
            <skipped/>
        </testcase>
        <testcase classname="v.spec.js" name="o &gt; skip" time="0">
            <skipped/>
        </testcase>
        <testcase classname="v.spec.js" name="o &gt; xf" time="0.000262783">
        </testcase>
    </testsuite>
    <testsuite name="w.spec.js" timestamp="2026-12-30T06:46:21.714Z" tests="1" failures="1" errors="0" skipped="0" time="0">
        <testcase classname="w.spec.js" name="w.spec.js" time="0">
            <failure message="Cannot find module &apos;nope&apos;
Require stack:
- w.spec.js" type="Error">
Error: Cannot find module &apos;nope&apos;
Require stack:
- w.spec.js
 ❯ w.spec.js:1:1

⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯
Serialized Error: { code: &apos;MODULE_NOT_FOUND&apos;, requireStack: [ &apos;w.spec.js&apos; ] }
            </failure>
        </testcase>
    </testsuite>
</testsuites>

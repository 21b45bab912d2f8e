<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="jest tests" tests="4" failures="1" errors="0" time="0.474">
  <testsuite name="o" errors="0" failures="1" skipped="1" timestamp="2026-12-30T06:48:30" time="0.36" tests="4">
    <testcase classname="o same" name="o same" time="0.002">
    </testcase>
    <testcase classname="o same" name="o same" time="0.003">
      <failure>Error: expect(received).toBe(expected) // Object.is equality

Expected: 2
Received: 1
</failure>
    </testcase>
    <testcase classname="o todo" name="o todo" time="0">
    </testcase>
    <testcase classname="o skip" name="o skip" time="0">
      <skipped/>
    </testcase>
    <testcase classname="o xf" name="o xf" time="0.001">
    </testcase>
  </testsuite>
</testsuites>

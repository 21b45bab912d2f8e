<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="5" errors="1" failures="2" skipped="1">
	<testsuite name="ex.test/m/a" tests="4" failures="2" errors="0" id="0" skipped="1" time="0.007" timestamp="2026-12-30T06:46:54Z">
		<testcase name="TestOk" classname="ex.test/m/a" time="0.000">
			<failure message="Failed"></failure>
		</testcase>
		<testcase name="TestOk/x_y" classname="ex.test/m/a" time="0.000"></testcase>
		<testcase name="TestOk/bad" classname="ex.test/m/a" time="0.000">
			<failure message="Failed"><![CDATA[    a_test.go:3: no]]></failure>
		</testcase>
		<testcase name="TestSkip" classname="ex.test/m/a" time="0.000">
			<skipped message="Skipped"><![CDATA[    a_test.go:4: s]]></skipped>
		</testcase>
	</testsuite>
	<testsuite name="ex.test/m/b" tests="1" failures="0" errors="1" id="1" time="0.000" timestamp="2026-12-30T06:46:54Z">
		<testcase name="[build failed]" classname="ex.test/m/b" time="0.000">
			<error message="Build error"><![CDATA[b/b_test.go:3:27: undefined: nope]]></error>
		</testcase>
	</testsuite>
</testsuites>

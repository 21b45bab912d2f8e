<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="4" failures="3" errors="1" time="0.021038">
	<testsuite tests="0" failures="0" time="0.000000" name="" timestamp="0001-01-01T00:00:00Z">
		<properties>
			<property name="go.version" value="go1.26.8 linux/amd64"></property>
		</properties>
	</testsuite>
	<testsuite tests="4" failures="2" skipped="1" time="0.021000" name="ex.test/m/a" timestamp="2026-12-30T06:46:53Z">
		<properties>
			<property name="go.version" value="go1.26.8 linux/amd64"></property>
		</properties>
		<testcase classname="ex.test/m/a" name="TestOk/bad" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestOk/bad&#xA;    a_test.go:3: no&#xA;--- FAIL: TestOk/bad (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="ex.test/m/a" name="TestOk" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestOk&#xA;--- FAIL: TestOk (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="ex.test/m/a" name="TestSkip" time="0.000000">
			<skipped message="=== RUN   TestSkip&#xA;    a_test.go:4: s&#xA;--- SKIP: TestSkip (0.00s)&#xA;"></skipped>
		</testcase>
		<testcase classname="ex.test/m/a" name="TestOk/x_y" time="0.000000"></testcase>
	</testsuite>
	<testsuite tests="0" failures="0" time="0.000000" name="ex.test/m/b" timestamp="2026-12-30T06:46:53Z">
		<properties>
			<property name="go.version" value="go1.26.8 linux/amd64"></property>
		</properties>
		<testcase classname="" name="TestMain" time="0.000000">
			<failure message="Failed" type="">FAIL&#x9;ex.test/m/b [build failed]&#xA;</failure>
		</testcase>
	</testsuite>
</testsuites>

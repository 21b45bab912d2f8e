<?xml version="1.0" encoding="utf-8"?>
<testsuites>
	<testsuite name="outer" time="0.003854" disabled="0" errors="0" tests="1" failures="1" skipped="0">
		<testsuite name="in &amp;quot;q&amp;quot; &lt;&amp;>" time="0.002154" disabled="0" errors="0" tests="2" failures="1" skipped="0">
			<testcase name="same" time="0.000907" classname="test"/>
			<testcase name="same" time="0.000414" classname="test" failure="x &lt;b>">
				<failure type="testCodeFailure" message="x &lt;b>">
Error [ERR_TEST_FAILURE]: x &lt;b>
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: Error: x &lt;b>
}
				</failure>
			</testcase>
		</testsuite>
	</testsuite>
	<testcase name="todo" time="0.000140" classname="test" failure="t">
		<skipped type="todo" message="true"/>
		<failure type="testCodeFailure" message="t">
[Error [ERR_TEST_FAILURE]: t] {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: Error: t
}
		</failure>
	</testcase>
	<testcase name="skip" time="0.000134" classname="test">
		<skipped type="skipped" message="true"/>
	</testcase>
	<testsuite name="parent" time="0.009085" disabled="0" errors="0" tests="1" failures="0" skipped="0">
		<testcase name="child" time="0.000333" classname="test"/>
	</testsuite>
	<testcase name="empty" time="0.000121" classname="test"/>
	<testcase name="b.test.mjs" time="0.528778" classname="test" failure="test failed">
		<failure type="testCodeFailure" message="test failed">
[Error: test failed] { code: 'ERR_TEST_FAILURE', failureType: 'testCodeFailure', cause: 'test failed', exitCode: 1, signal: null }
		</failure>
	</testcase>
	<testcase name="c.test.mjs" time="0.542755" classname="test"/>
	<!-- tests 8 -->
	<!-- suites 3 -->
	<!-- pass 3 -->
	<!-- fail 3 -->
	<!-- cancelled 0 -->
	<!-- skipped 1 -->
	<!-- todo 1 -->
	<!-- duration_ms 1475.950643 -->
</testsuites>

<?xml version="1.0" encoding="UTF-8"?>
<testsuite xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="https://maven.apache.org/surefire/maven-surefire-plugin/xsd/surefire-test-report-3.0.xsd" version="3.0" name="ATest" time="0.011" tests="2" errors="0" skipped="0" failures="1">
  <testcase name="ok" classname="ATest" time="0.035"/>
  <testcase name="bad" classname="ATest" time="0.028">
    <failure message="expected: &lt;1&gt; but was: &lt;2&gt;" type="org.opentest4j.AssertionFailedError"><![CDATA[org.opentest4j.AssertionFailedError: expected: <1> but was: <2>
]]></failure>
    <rerunFailure message="expected: &lt;1&gt; but was: &lt;2&gt;" type="org.opentest4j.AssertionFailedError">
      <stackTrace><![CDATA[org.opentest4j.AssertionFailedError: expected: <1> but was: <2>
]]></stackTrace>
    </rerunFailure>
  </testcase>
  <testcase name="off" classname="ATest" time="0.0">
    <skipped message="void ATest.off() is @Disabled"/>
  </testcase>
  <testcase name="rows(int)[1]" classname="ATest" time="0.047"/>
  <testcase name="rows(int)[2]" classname="ATest" time="0.004"/>
  <testcase name="again" classname="ATest" time="0.004">
    <flakyFailure message="expected: &lt;true&gt; but was: &lt;false&gt;" type="org.opentest4j.AssertionFailedError">
      <stackTrace><![CDATA[org.opentest4j.AssertionFailedError: expected: <true> but was: <false>
]]></stackTrace>
    </flakyFailure>
  </testcase>
</testsuite>
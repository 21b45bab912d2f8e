# The official Python SDK, in its two versions that are in use. uv makes both environments in seconds.
command -v python3 >/dev/null && python3 -c 'import ensurepip' 2>/dev/null || apt_install python3-venv
TEST_A2A_PYTHON=$(mktemp -d)
export TEST_A2A_PYTHON
at_exit "rm -rf '$TEST_A2A_PYTHON'"
python3 -m venv "$TEST_A2A_PYTHON/uv"
"$TEST_A2A_PYTHON/uv/bin/pip" install --quiet uv
for sdk in 1=1.4.1 0_3=0.3.26; do
  sdk_env="$TEST_A2A_PYTHON/sdk_${sdk%=*}"
  "$TEST_A2A_PYTHON/uv/bin/uv" venv --quiet --python "$TEST_A2A_PYTHON/uv/bin/python" "$sdk_env"
  "$TEST_A2A_PYTHON/uv/bin/uv" pip install --quiet --python "$sdk_env/bin/python" \
    "a2a-sdk[http-server,grpc]==${sdk#*=}" uvicorn
done
# The official MCP and OpenAI clients share the newer environment.
"$TEST_A2A_PYTHON/uv/bin/uv" pip install --quiet --python "$TEST_A2A_PYTHON/sdk_1/bin/python" mcp==2.4.1 openai==3.76.1

# The sandbox, and the toolchains of the reviewer's checks.
apt_install bubblewrap python3 default-jdk-headless junit5
python3 -c 'import pytest' 2>/dev/null || python3 -m pip install --quiet pytest || apt_install python3-pytest

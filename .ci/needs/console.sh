# The console's tests drive a real browser, in English and Korean.
apt_install chromium-headless-shell fonts-noto-cjk
